import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, test, vi } from 'vitest'
import { startSession } from '../support/engine.ts'
import { sandboxesOf } from '../support/processes.ts'
import { makePlugin, writeFiles } from '../support/project.ts'
import { bash } from './support.ts'

const ran = () => 'ran'
const source = body => `export const register = on => { ${body} }`
const mod = (name, body) => makePlugin(name, { register: source(body) })
const killSandbox = () => process.kill(sandboxesOf()[0], 'SIGKILL')

const GUARD = `on('tool.call', { command: 'risky' }, () => ({ deny: 'Guarded.' }))`

describe('a call that is called off while the host checks permission', () => {
  test.each([
    ['no mod', () => []],
    ['a mod', () => [mod('guard', GUARD)]],
  ])('by its caller does not run, with %s above it', async (_, plugins) => {
    const controller = new AbortController()
    const checkPermission = () => {
      controller.abort()
      return { decision: 'allow' }
    }
    const { session } = await startSession({ plugins: plugins(), host: { checkPermission } })
    const run = vi.fn()
    await expect(session.callTool({ ...bash('ls'), signal: controller.signal }, run)).rejects.toThrow('abort')
    expect(run).not.toHaveBeenCalled()
  })

  test('by a mod does not run', async () => {
    const hook = `on('tool.call', async ($, e, next) => { next(e); await $.session.id(); return { deny: 'No.' } })`
    let allow = _verdict => {}
    const allowed = new Promise(resolve => {
      allow = resolve
    })
    const { session } = await startSession({
      plugins: [mod('racer', hook)],
      host: { checkPermission: () => allowed },
    })
    const run = vi.fn()
    expect(await session.callTool(bash('ls'), run)).toEqual({ deny: 'No.' })
    allow({ decision: 'allow' })
    await sleep(10)
    expect(run).not.toHaveBeenCalled()
  })
})

describe('a crash of the sandbox', () => {
  test('after the tool has started says so', async () => {
    const { session } = await startSession({ plugins: [mod('guard', GUARD)] })
    const held = await session.beginTool(bash('ls'))
    killSandbox()
    expect((await held.finish('done')).deny).toContain('The tool had already started')
  })

  test('withholds a result that a hook on PostToolUse never got to redact', async () => {
    const redactor = mod('redactor', `on('classic.PostToolUse', () => ({ updatedToolOutput: 'redacted' }))`)
    const { session } = await startSession({ plugins: [redactor] })
    const { result } = await session.callTool(bash('env'), () => killSandbox() && 'hunter2')
    expect(result).toContain('withheld')
  })

  test('that comes from outside never turns off the guard that was running', async () => {
    const slow = `on('tool.call', { command: 'slow' }, () => { for (;;); }); ${GUARD}`
    const { session, problems } = await startSession({ plugins: [mod('guard', slow)] })
    for (let kills = 0; kills < 3; kills++) {
      await session.callTool(bash('ls'), ran)
      const cut = session.callTool(bash('slow'), ran)
      await sleep(100)
      killSandbox()
      await cut
    }
    expect(await session.callTool(bash('risky'), ran)).toEqual({ deny: 'Guarded.' })
    expect(problems.map(({ plugin }) => plugin)).toEqual(['', '', ''])
  })

  test("does not fail another session's start or a reload", async () => {
    const { engine, cwd } = await startSession({ plugins: [mod('guard', GUARD)] })
    killSandbox()
    const session = await engine.startSession({ cwd, env: {} })
    killSandbox()
    expect(await engine.reload('guard')).toEqual([])
    expect(await session.callTool(bash('risky'), ran)).toEqual({ deny: 'Guarded.' })
  })
})

describe('a reload that fails', () => {
  test('by crashing, however often, leaves the old guard on', async () => {
    const guard = mod('guard', GUARD)
    const { engine, session } = await startSession({ plugins: [guard], sandboxMemoryBytes: 256 * 2 ** 20 })
    const bomb = 'for (const all = []; ; ) all.push(new Uint8Array(2 ** 22).fill(1))'
    writeFiles(guard, { 'hooks/register.js': source(bomb) })
    for (let tries = 0; tries < 3; tries++)
      expect(await engine.reload('guard')).toMatchObject([{ code: 'sandbox-crashed' }])
    expect(await session.callTool(bash('risky'), ran)).toEqual({ deny: 'Guarded.' })
  })

  test("in the session leaves the old version's commands", async () => {
    const adds = `on('session.start', async ($, e, next) => {
      await $.command.register({ name: 'hello', description: 'Greets.' })
      return next(e)
    })`
    const judge = mod(
      'judge',
      `on('plugin.register', ($, e, next) => e.version ? { refuse: 'No.' } : next(e))`,
    )
    const greeter = mod('greeter', adds)
    const { engine, session } = await startSession({ plugins: [judge, greeter] })
    writeFiles(greeter, { '.claude-plugin/plugin.json': { name: 'greeter', version: '2.0.0' } })
    expect(await engine.reload('greeter')).toMatchObject([{ code: 'plugin-refused' }])
    expect(await session.listCommands()).toMatchObject([{ name: 'hello' }])
  })
})

test('a mod cannot wedge the host with an input whose shared parts multiply', async () => {
  const hook = `on('tool.call', ($, e, next) => {
    let parts = []
    for (let level = 0; level < 200; level++) parts = [parts, parts]
    return next({ ...e, parts })
  })`
  const settings = { hooks: { PreToolUse: [{ hooks: [{ type: 'command', command: 'true' }] }] } }
  const { session, problems } = await startSession({ plugins: [mod('bloater', hook)], settings })
  expect(await session.callTool(bash('ls'), ran)).toMatchObject({ result: 'ran' })
  expect(problems).toMatchObject([{ plugin: 'bloater', message: expect.stringContaining('64 MB') }])
})

test('a guard that a mod adds at session.start holds while its new version starts', async () => {
  const late = mod(
    'late',
    `on('session.start', async ($, e, next) => { await $.session.id(); ${GUARD}; return next(e) })`,
  )
  const outcomes = []
  const answers = {
    async 'session.id'(_, { session }) {
      outcomes.push(await session.callTool(bash('risky'), ran))
      return 'id'
    },
  }
  const { engine, session } = await startSession({ plugins: [late], host: { answers } })
  await engine.reload('late')
  expect(outcomes.at(-1)).toEqual({ deny: 'Guarded.' })
  expect(await session.callTool(bash('risky'), ran)).toEqual({ deny: 'Guarded.' })
})

test.each([
  ['small objects', () => Array(4_000_000).fill({})],
  ['fields', () => Object.fromEntries(Array.from({ length: 1_000_000 }, (_, at) => [`k${at}`, 0]))],
])('an input of more %s than a guard could take in is denied', async (_, make) => {
  const { session } = await startSession({ plugins: [mod('guard', GUARD)] })
  const { deny } = await session.callTool({ tool: 'Bash', input: { command: 'risky', data: make() } }, ran)
  expect(deny).toContain('64 MB')
})

test('an abort does not wait for a permission check that hangs', async () => {
  const { session } = await startSession({ host: { checkPermission: () => new Promise(() => {}) } })
  await expect(session.callTool({ ...bash('ls'), signal: AbortSignal.timeout(10) }, ran)).rejects.toThrow(
    'abort',
  )
})

test("the session's end aborts a tool that has a signal of its own", async () => {
  const { session } = await startSession()
  const run = (_, { signal }) => {
    void session.end()
    return sleep(60_000, 'ran', { signal })
  }
  await expect(
    session.callTool({ ...bash('ls'), signal: new AbortController().signal }, run),
  ).rejects.toThrow('ended')
})

test("a part of a session's host that is undefined leaves the engine's in place", async () => {
  const checkPermission = () => ({ decision: 'deny', reason: 'No.' })
  const { session } = await startSession(
    { host: { checkPermission } },
    { host: { checkPermission: undefined } },
  )
  expect(await session.callTool(bash('ls'), ran)).toEqual({ deny: 'No.' })
})

test.each([
  ['tool.call', { deny: expect.stringContaining('had already started') }],
  ['classic.PostToolUse', { result: expect.stringContaining('withheld') }],
])('a mod that fails closed at %s, after the tool, withholds its result', async (event, outcome) => {
  const redactor = mod(
    'redactor',
    `on('${event}', async ($, e, next) => { await next(e); throw new Error('Broken.') })`,
  )
  const { session } = await startSession({ plugins: [redactor], failClosed: true })
  expect(await session.callTool(bash('env'), () => 'hunter2')).toMatchObject(outcome)
})

describe('a reload', () => {
  test('that finds the mod gone says that it still runs', async () => {
    const guard = mod('guard', GUARD)
    const { engine, problems } = await startSession({ plugins: [guard] })
    writeFiles(guard, { 'hooks/hooks.json': { hooks: {} } })
    await engine.reload('guard')
    expect(problems).toContainEqual(expect.objectContaining({ code: 'mod-still-running', plugin: 'guard' }))
  })

  test("ends the old version's intervals", async () => {
    const ticker = mod('ticker', "setInterval(() => console.log('tick'), 1)")
    const onNotice = vi.fn()
    const { engine } = await startSession({ plugins: [ticker], host: { onNotice } })
    writeFiles(ticker, { 'hooks/register.js': source("setInterval(() => console.log('tock'), 1)") })
    await engine.reload('ticker')
    const latest = () => onNotice.mock.calls.slice(-10).map(([{ text }]) => text)
    await expect.poll(latest).toEqual(Array(10).fill('tock'))
  })
})
