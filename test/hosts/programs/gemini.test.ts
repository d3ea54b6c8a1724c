import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { commands, makeFolder, makePlugin, prints } from '../../support/project.ts'
import { describeHost } from '../suite.ts'
import { driverOf, gemini, setUp } from './agents.ts'
import { describeBridge, fileGuard } from './bridge-cases.ts'

describeHost('Gemini CLI', driverOf(gemini))
describeBridge(gemini)

test('a guard on file_path sees the file that Gemini CLI would open', async () => {
  const cwd = makeFolder({ 'secret.txt': 'hunter2', 'deep/plan.txt': 'old' })
  const write = file_path => ({ tool: 'write_file', input: { file_path, content: 'draft' } })
  const replace = file_path => ({
    tool: 'replace',
    input: { file_path, old_string: 'old', new_string: 'new', instruction: 'Renew it.' },
  })
  const refused = [
    { tool: 'read_file', input: { file_path: 'secret.txt' } },
    ...['secret.txt', '@secret.txt', 's%65cret.txt'].map(write),
  ]
  const steps = [...refused, replace('plan.txt'), write('a.txt'), replace('deep/plan.txt')]
  const { heard } = await (await setUp(gemini, [fileGuard()], steps, { cwd })).converse()
  expect(heard[3].split(`Hands off ${cwd}/secret.txt`)).toHaveLength(refused.length + 1)
  expect(heard[4]).toContain('File not found')
  expect(heard.at(-1)).not.toMatch(/hunter2|withheld/)
  const contents = ['secret.txt', 'a.txt', 'deep/plan.txt'].map(file => readFileSync(join(cwd, file), 'utf8'))
  expect(contents).toEqual(['hunter2', 'final', 'new'])
})

test('each of several parallel calls gets its own result back', async () => {
  const cwd = makeFolder({ 'a.txt': 'alpha', 'b.txt': 'beta', 'sub/c.txt': 'gamma' })
  const register = on =>
    on('tool.call', async (_$, e, next) => {
      const outcome = await next(e)
      return {
        ...outcome,
        context: [
          `${e.tool} gave ${/alpha|beta|gamma|c\.txt/.exec(outcome.text)} for ${e.file_path?.slice(-5)}`,
        ],
      }
    })
  const calls = [
    ...['a.txt', 'b.txt'].map(file_path => ({ tool: 'read_file', input: { file_path } })),
    { tool: 'grep_search', input: { pattern: 'gam+a', dir_path: 'sub' } },
    { tool: 'glob', input: { pattern: '*.txt', dir_path: 'sub' } },
    { tool: 'list_directory', input: { dir_path: 'sub' } },
    { tool: 'run_shell_command', input: { command: 'ls', dir_path: 'sub' } },
  ]
  const [heard] = (
    await (await setUp(gemini, [makePlugin('pairs', { register })], [calls], { cwd })).converse()
  ).heard
  for (const said of [
    'alpha for a.txt',
    'beta for b.txt',
    'Grep gave',
    'Glob gave',
    'list_directory gave',
    'Bash gave',
  ]) {
    expect(heard).toContain(said)
  }
})

test('a command or a tool that fails raises PostToolUseFailure', async () => {
  const output = {
    hookSpecificOutput: { hookEventName: 'PostToolUseFailure', additionalContext: 'It went wrong' },
  }
  const plugin = makePlugin('failures', { hooks: { PostToolUseFailure: commands(prints(output)) } })
  const steps = [
    ...['true', 'exit 7'].map(gemini.shell),
    { tool: 'read_file', input: { file_path: 'absent' } },
  ]
  const { heard } = await (await setUp(gemini, [plugin], steps)).converse()
  expect(heard.map(text => text.split('It went wrong').length - 1)).toEqual([0, 1, 2])
})

test('a long rewrite keeps every character', async () => {
  const register = on => on('tool.call', (_$, e, next) => next({ ...e, content: '€😀'.repeat(100_000) }))
  const steps = [{ tool: 'write_file', input: { file_path: 'a.txt', content: 'draft' } }]
  const { cwd, converse } = await setUp(gemini, [makePlugin('long', { register })], steps)
  await converse()
  expect(readFileSync(join(cwd, 'a.txt'), 'utf8') === '€😀'.repeat(100_000)).toBe(true)
})

test("a subagent's calls are judged too", async () => {
  const steps = [
    { tool: 'invoke_agent', input: { agent_name: 'generalist', prompt: 'Write it.' } },
    { tool: 'write_file', input: { file_path: 'secret.txt', content: 'draft' } },
    { tool: 'complete_task', input: { result: { response: 'I could not.' } } },
  ]
  const { cwd, converse } = await setUp(gemini, [fileGuard()], steps)
  const { heard } = await converse()
  expect(heard[1]).toContain('Hands off')
  expect(heard[2]).toContain('Termination Reason: GOAL')
  expect(readdirSync(cwd)).toEqual([])
})
