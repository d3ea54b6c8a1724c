import { execFile } from 'node:child_process'
import { appendFileSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import fc from 'fast-check'
import { auditLog } from 'hookchain/audit'
import { expect, test } from 'vitest'
import { exampleOn, makeProject } from '../hosts/examples.ts'
import { hookchain } from '../support/cli.ts'
import { startSession } from '../support/engine.ts'
import { commands, makeFolder, makePlugin, prints } from '../support/project.ts'

const run = promisify(execFile)
const filesIn = dataDir => readdirSync(join(dataDir, 'audit')).map(name => join(dataDir, 'audit', name))
const textIn = dataDir =>
  filesIn(dataDir)
    .map(file => readFileSync(file, 'utf8'))
    .join('')
const linesIn = dataDir =>
  textIn(dataDir)
    .split('\n')
    .filter(Boolean)
    .map(line => JSON.parse(line))
const RECORD = { sessionId: 's', event: 'tool.call', input: {}, outcome: {}, startedAt: 0, ms: 1, steps: [] }

async function audited(plugin, options) {
  const dataDir = makeFolder()
  const audit = auditLog({ dataDir, ...options })
  const started = await startSession({ plugins: [makePlugin('guard', plugin)], onRecord: audit.onRecord })
  audit.track(started.engine)
  const call = (input, result = 'ok') => started.session.callTool({ tool: 'Bash', input }, () => result)
  return { ...started, dataDir, call }
}

test('a line has the hook, its reason, and the input before and after', async () => {
  const register = on =>
    on('tool.call', (_$, e, next) =>
      e.command === 'rm' ? { deny: 'No.' } : next({ ...e, command: 'ls -a' }),
    )
  const rewrite = { hookSpecificOutput: { hookEventName: 'PreToolUse', updatedInput: { command: 'ls -al' } } }
  const { call, dataDir, session } = await audited({
    register,
    hooks: { PreToolUse: commands(prints(rewrite)) },
  })
  await session.submitPrompt('No hook hears this.')
  await call({ command: 'rm' })
  await call({ command: 'ls' })

  expect(linesIn(dataDir)).toMatchObject([
    { version: 1, type: 'hooks', hooks: [{ event: 'tool.call', line: 1 }, { event: 'classic.PreToolUse' }] },
    {
      decision: 'refused',
      reason: 'No.',
      steps: [{ plugin: 'guard', outcome: 'refused' }, { outcome: 'skipped' }],
    },
    { decision: 'changed', input: { command: 'ls' }, inputAfter: { command: 'ls -al' } },
  ])
  expect([join(dataDir, 'audit'), ...filesIn(dataDir)].map(path => statSync(path).mode & 0o777)).toEqual([
    0o700, 0o600,
  ])
})

test('no secret is written, nor what a hook took out of a result', async () => {
  const register = on => {
    on('tool.call', async (_$, e, next) => (await next(e)) && { result: 'Masked.' })
    on('tool.call', { command: 'other' }, (_$, e, next) => next(e))
  }
  const { call, dataDir } = await audited({ register })
  const token = `ghp_${'hunter2'.repeat(6)}`
  await call(
    {
      command: 'deploy --password hunter2',
      headers: { Authorization: 'hunter2', 'X-Api-Key': ['hunter2'] },
      credentials: { user: 'me', pin: 'hunter2' },
      password: 20250102,
      long: `${'a '.repeat(990)}${token}`,
      [token]: 1,
    },
    'The code is hunter2.',
  )
  expect(textIn(dataDir)).toContain('deploy --password [REDACTED]')
  expect(textIn(dataDir)).not.toMatch(/hunter2|20250102/)
})

test('any input gives one bounded line', () => {
  const dataDir = makeFolder()
  const { onRecord } = auditLog({ dataDir })
  const cycle = { wide: Array(100_000).fill('word') }
  cycle.self = cycle
  const bulky = {
    ...Object.fromEntries(Array.from({ length: 20 }, (_, key) => [key, 'x'.repeat(1e6)])),
    file_path: '/kept',
  }
  const anything = fc.anything({ withBigInt: true, withTypedArray: true, withDate: true, withMap: true })
  const inputs = [bulky, cycle, ...fc.sample(anything, { seed: 6, numRuns: 200 })]
  for (const input of inputs) onRecord({ ...RECORD, input })
  expect(linesIn(dataDir)).toHaveLength(inputs.length)
  expect(linesIn(dataDir)[0].input.file_path).toBe('/kept')
  expect(
    Math.max(
      ...textIn(dataDir)
        .split('\n')
        .map(line => line.length),
    ),
  ).toBeLessThan(64_000)
})

test('the log stays near its cap, and still lists the hooks', async () => {
  const { call, dataDir } = await audited({ hooks: { Stop: commands('true') } }, { maxBytes: 8000 })
  for (let count = 1; count <= 200; count++) await call({ command: `${count}` })
  expect(textIn(dataDir).length).toBeLessThan(10_000)
  expect(linesIn(dataDir)[0].type).toBe('hooks')
  expect(linesIn(dataDir).at(-1).input.command).toBe('200')
})

test('several processes lose no line, while the log moves to new files', async () => {
  const writer = `import { auditLog } from 'hookchain/audit'
    const { onRecord } = auditLog({ dataDir: '.', maxBytes: 2_400_000 })
    for (let count = 0; count < 400; count++) onRecord({ ...${JSON.stringify(RECORD)}, input: [process.pid, count, 'x'.repeat(900)] })`
  const cwd = makeProject({ 'writer.mjs': writer })
  await Promise.all([1, 2, 3, 4].map(() => run(process.execPath, ['writer.mjs'], { cwd, env: {} })))
  expect(filesIn(cwd).length).toBeGreaterThan(1)
  expect(new Set(linesIn(cwd).map(({ input }) => input.join())).size).toBe(1600)
})

test('a line after a torn one is whole', async () => {
  const { call, dataDir } = await audited({})
  await call({ command: 'first' })
  appendFileSync(filesIn(dataDir)[0], '{"version":1,"ti')
  await call({ command: 'second' })
  const { stdout, stderr } = await hookchain(['log', '--data-dir', dataDir])
  expect(stdout).toMatch(/first.*second/s)
  expect(stderr).toContain('000001.jsonl:3: Skipped this line')
})

test('a log that cannot be written is reported, and changes no verdict', async () => {
  const dataDir = makeFolder({ audit: 'A file is in the way.' })
  const { call, problems } = await audited(
    { register: on => on('tool.call', () => ({ deny: 'No.' })) },
    { dataDir },
  )
  expect(await call({})).toEqual({ deny: 'No.' })
  expect(problems.map(({ code }) => code)).toEqual(['listener-failed'])
})

test('the example in audit.md writes where the command reads', async () => {
  const cwd = makeProject({ 'main.mjs': exampleOn('audit.md') })
  const env = { HOME: makeFolder() }
  await run(process.execPath, ['main.mjs'], { cwd, env })
  expect((await hookchain(['log'], { env })).stdout).toMatch(/my-agent {2}refused.*No rm -rf here/s)
})
