import {
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, test, vi } from 'vitest'
import { commands, makeFolder, makePlugin } from '../../support/project.ts'
import { bash, denialIn, installBridge, isRunning } from './support.ts'

const ROOT = fileURLToPath(new URL('../../..', import.meta.url))
const PATIENTLY = { timeout: 20_000 }

/** Refuses every call with its number. A classic hook is a child of the resident process, and notes its id. */
function counter() {
  const register = on => {
    let calls = 0
    on('tool.call', { command: /count/ }, () => ({ deny: `Call ${++calls}` }))
  }
  return makePlugin('counter', { register, hooks: { SessionStart: commands('echo $PPID >> pids') } })
}

function pidsIn(cwd) {
  return readFileSync(join(cwd, 'pids'), 'utf8').trim().split('\n').map(Number)
}

/** Points the installed commands at a copy of the package, which a test may change. */
function useCopy(file) {
  const copy = makeFolder()
  cpSync(join(ROOT, 'dist'), join(copy, 'dist'), { recursive: true })
  symlinkSync(join(ROOT, 'node_modules'), join(copy, 'node_modules'))
  writeFileSync(file, readFileSync(file, 'utf8').replaceAll(join(ROOT, 'dist'), join(copy, 'dist')))
  return join(copy, 'dist')
}

test('twenty clients at once get one process, and one instance of a mod', async () => {
  const { fire, cwd } = await installBridge('codex', [counter()])
  const answers = await Promise.all(Array.from({ length: 20 }, () => fire('PreToolUse', bash('count'))))
  expect(new Set(answers.map(denialIn))).toEqual(new Set(answers.map((_, index) => `Call ${index + 1}`)))
  expect(pidsIn(cwd)).toHaveLength(1)
})

test("conversations share a process but no state, and each has its agent's environment", async () => {
  const speaker = makePlugin('speaker', { hooks: { PreToolUse: commands('echo "$WHO" >&2; exit 2') } })
  const { fire, cwd } = await installBridge('codex', [counter(), speaker])
  const as = (session_id, command) =>
    fire('PreToolUse', { ...bash(command), session_id }, { WHO: session_id })
  const answers = [
    await as('a', 'count'),
    await as('b', 'count'),
    await as('a', 'count'),
    await as('b', 'who'),
  ]
  expect(answers.map(denialIn)).toEqual(['Call 1', 'Call 1', 'Call 2', expect.stringMatching(/\bb$/)])
  expect(new Set(pidsIn(cwd)).size).toBe(1)
})

test('only the owner can open the socket, or read what lies beside it', async () => {
  const { fire, socket } = await installBridge('codex', [counter()])
  await fire('SessionStart', { source: 'startup' })
  const folder = dirname(socket)
  expect(statSync(folder).mode & 0o777).toBe(0o700)
  expect(readdirSync(folder).map(name => [name, statSync(join(folder, name)).mode & 0o777])).toEqual(
    ['codex.json', 'codex.log', 'codex.sock'].map(name => [name, 0o600]),
  )
})

test('a kill withholds the result that was awaited, and the next call is judged', async () => {
  const { fire, cwd } = await installBridge('codex', [counter()])
  expect(await fire('PreToolUse', bash('ls'))).toEqual({ code: 0, output: undefined, stderr: '' })
  process.kill(pidsIn(cwd)[0], 'SIGKILL')
  const { output } = await fire('PostToolUse', { ...bash('ls'), tool_response: 'secret' })
  expect(output).toEqual({ decision: 'block', reason: expect.stringContaining('withheld its result') })
  expect(denialIn(await fire('PreToolUse', bash('count')))).toBe('Call 1')
})

test('a death while the hooks run refuses the call, with the way out', async () => {
  const { fire } = await installBridge('gemini', [
    makePlugin('killer', { hooks: { PreToolUse: commands('kill -9 $PPID') } }),
  ])
  expect(await fire('BeforeTool', { tool_name: 'glob' })).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/died while the hooks ran.*hookchain status gemini/s),
  })
})

test('it exits once its conversations have ended, and not before', async () => {
  const { fire, cwd, config, cli } = await installBridge('codex', [counter()])
  writeFileSync(config, JSON.stringify({ ...JSON.parse(readFileSync(config, 'utf8')), idleSeconds: 0 }))
  await fire('SessionStart', { source: 'startup' })
  expect((await cli('status')).stdout).toContain('Resident process: running')
  await fire('SessionEnd', { reason: 'other' })
  await vi.waitFor(() => expect(isRunning(pidsIn(cwd)[0])).toBe(false), PATIENTLY)
})

test('it exits after an uninstall', async () => {
  const { fire, cwd, cli } = await installBridge('codex', [counter()])
  await fire('SessionStart', { source: 'startup' })
  await cli('uninstall')
  await vi.waitFor(() => expect(isRunning(pidsIn(cwd)[0])).toBe(false), PATIENTLY)
})

test('a new plugin or an edited mod holds from the next call, and a call in flight keeps its result', async () => {
  const { fire, cli } = await installBridge('codex', [counter()])
  await fire('PreToolUse', bash('ls'))
  const added = makePlugin('added', { register: on => on('tool.call', () => ({ deny: 'First' })) })
  await cli('install', '--plugin', added)
  expect((await fire('PostToolUse', { ...bash('ls'), tool_response: 'a' })).output).toBeUndefined()
  expect(denialIn(await fire('PreToolUse', bash('ls')))).toBe('First')

  const module = join(added, 'hooks/register.js')
  writeFileSync(module, readFileSync(module, 'utf8').replace('First', 'Later'))
  expect(denialIn(await fire('PreToolUse', bash('ls')))).toBe('Later')
})

test('it is replaced after an upgrade, whether in place or elsewhere', async () => {
  const { fire, cwd, file } = await installBridge('codex', [counter()])
  await fire('PreToolUse', bash('count'))
  const resident = join(useCopy(file), 'bridge-resident.cjs')
  await fire('PreToolUse', bash('count'))
  writeFileSync(resident, readFileSync(resident))
  expect(denialIn(await fire('PreToolUse', bash('count')))).toBe('Call 1')
  await vi.waitFor(() => expect(pidsIn(cwd).map(isRunning)).toEqual([false, false, true]), PATIENTLY)
})

test('with hookchain gone, guarded events are refused and the others only warn', async () => {
  const { fire, file } = await installBridge('gemini', [counter()])
  rmSync(useCopy(file), { recursive: true })
  const events = ['BeforeAgent', 'BeforeTool', 'AfterTool', 'AfterAgent']
  const answers = await Promise.all(events.map(event => fire(event)))
  expect(answers.map(({ code }) => code)).toEqual([2, 2, 2, 1])
  for (const { stderr } of answers) expect(stderr).toContain(`remove the hookchain entries from ${file}`)
})

test('a plugin that cannot load refuses calls until it is mended', async () => {
  const plugin = counter()
  const { fire, cli } = await installBridge('codex', [plugin])
  const module = join(plugin, 'hooks/register.js')
  const source = readFileSync(module)
  writeFileSync(module, 'export const register = (')
  expect(await fire('PreToolUse', bash('ls'))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(module),
  })
  expect(await cli('status')).toMatchObject({ code: 1, stdout: expect.stringContaining('cannot load') })
  writeFileSync(module, source)
  expect(denialIn(await fire('PreToolUse', bash('count')))).toBe('Call 1')
})

test.each([
  ['is not JSON', 'hunter2'],
  ['has no `tool_name`', {}],
  ['must be a string', { ...bash('ls'), session_id: 7 }],
])('an event that %s is refused', async (fault, fields) => {
  const { fire } = await installBridge('codex', [counter()])
  const { code, stderr } = await fire('PreToolUse', fields)
  expect([code, stderr]).toEqual([2, expect.stringContaining(fault)])
  expect(stderr).not.toContain('hunter2')
})

test.runIf(existsSync('/dev/full'))('logs that cannot be written cost no verdict and no state', async () => {
  const { fire, socket } = await installBridge('codex', [counter()])
  writeFileSync(join(socket, '../../audit'), 'A file is in the way.')
  symlinkSync('/dev/full', join(dirname(socket), 'codex.log'))
  const first = await fire('PreToolUse', bash('count'))
  expect(first.output.systemMessage).toMatch(/The audit log in .* cannot be written/)
  expect([first, await fire('PreToolUse', bash('count'))].map(denialIn)).toEqual(['Call 1', 'Call 2'])
})

test('each decision reaches the audit log', async () => {
  const { fire, home } = await installBridge('codex', [counter()])
  await fire('PreToolUse', bash('count'))
  const folder = join(home, '.local/share/hookchain/audit')
  const lines = readdirSync(folder).flatMap(name =>
    readFileSync(join(folder, name), 'utf8').trim().split('\n'),
  )
  expect(JSON.parse(lines.find(line => line.includes('Call 1')))).toMatchObject({
    host: 'codex',
    event: 'tool.call',
  })
})
