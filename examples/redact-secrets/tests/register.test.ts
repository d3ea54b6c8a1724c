import { expect, test } from 'claude-code/testing'

const token = `ghp_${'x'.repeat(36)}`

test('masks a token at any depth', async ($, on) => {
  on('tool.call', () => ({ result: { stdout: `TOKEN=${token}\n`, lines: [token], code: 0 } }))
  const { result } = await $.tool.call({ tool: 'Bash', command: 'env' })
  expect(result).toEqual({ stdout: 'TOKEN=[redacted]\n', lines: ['[redacted]'], code: 0 })
})

test('leaves other output alone', async ($, on) => {
  on('tool.call', () => ({ result: 'README.md' }))
  expect(await $.tool.call({ tool: 'Bash', command: 'ls' })).toMatchObject({ result: 'README.md' })
})
