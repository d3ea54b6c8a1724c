import { execFile } from 'node:child_process'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify } from 'node:util'
import { describe, expect, test, vi } from 'vitest'
import { startSession } from '../support/engine.ts'
import { sandboxesOf } from '../support/processes.ts'
import { makePlugin } from '../support/project.ts'

const MB = 2 ** 20

const guard = () =>
  makePlugin('guard', {
    register: on => {
      on('tool.call', { command: 'risky' }, () => ({ deny: 'guarded' }))
    },
  })

/** A plugin that runs `code` when the command is `fault`. */
const faulty = (code, tail = '') =>
  makePlugin('faulty', {
    register: `export const register = on => {
      on('tool.call', { command: 'fault' }, async ($, e, next) => { ${code} })${tail}
    }`,
  })

const bash = (session, command, run = () => 'ran') =>
  session.callTool({ tool: 'Bash', input: { command } }, run)
const errorsIn = problems => problems.filter(({ severity }) => severity === 'error')
const edit = session =>
  session.dispatch(
    'prompt.edit',
    { origin: { kind: 'composer' }, text: `${'a'.repeat(60)}!`, cursor: 0, start: 0, end: 0, inputText: '' },
    { core: () => ({ text: 'typed', cursor: 0 }) },
  )

describe('a mod that never yields', () => {
  test('costs one reported failure, and the next call works', async () => {
    const { session, problems } = await startSession({ plugins: [faulty('for (;;);'), guard()] })
    expect((await bash(session, 'fault')).result).toBe('ran')
    expect(await bash(session, 'risky')).toEqual({ deny: 'guarded' })
    expect(problems).toMatchObject([{ code: 'hook-timed-out', plugin: 'faulty', line: 2 }])
  })

  test('in three calls at once is not taken for a stalled sandbox', async () => {
    const { session, problems } = await startSession({ plugins: [faulty('for (;;);')] })
    const outcomes = await Promise.all([1, 2, 3].map(() => bash(session, 'fault')))
    expect(outcomes.map(({ result }) => result)).toEqual(['ran', 'ran', 'ran'])
    expect(problems.map(({ code }) => code)).not.toContain('sandbox-crashed')
  })

  test.each([
    ['a chain of promises', '{}', 'for (;;) await null'],
    ['a regular expression in its matcher', '{ text: /^(a|aa|a)*$/ }', ''],
    ['a getter on its result', '{}', 'return { get text() { for (;;); } }'],
    ['the message of its error', '{}', 'throw { get message() { for (;;); } }'],
  ])('is stopped in %s', async (_where, matcher, code) => {
    const register = `export const register = on => { on('prompt.edit', ${matcher}, async () => { ${code} }) }`
    const { session, problems } = await startSession({ plugins: [makePlugin('spinner', { register })] })
    expect((await edit(session)).text).toBe('typed')
    expect(problems).toMatchObject([{ code: 'hook-timed-out', plugin: 'spinner' }])
  })

  test("takes its plugin's stalled guards with it, and they refuse", async () => {
    const register = on => {
      on('tool.call', async ($, e, next) => {
        await $.ui.status('waiting')
        await new Promise(() => {})
        return next(e)
      })
      on('prompt.edit', () => {
        for (;;);
      })
    }
    const onNotice = vi.fn()
    const { session } = await startSession({
      plugins: [makePlugin('both', { register })],
      host: { onNotice },
    })
    const held = bash(session, 'ls')
    await vi.waitFor(() => expect(onNotice).toHaveBeenCalled())
    await edit(session)
    expect((await held).deny).toContain('both could not judge')
  })

  test('in a repeating timer is stopped once and for all', async () => {
    const ticking = faulty('$.clock.every(1, () => { for (;;); }); return next(e)')
    const { session, problems } = await startSession({ plugins: [ticking, guard()] })
    await bash(session, 'fault')
    await vi.waitFor(() => expect(problems).not.toEqual([]), 20_000)
    await sleep(100)
    expect(await bash(session, 'risky')).toEqual({ deny: 'guarded' })
    expect(problems).toMatchObject([{ code: 'background-failed', plugin: 'faulty' }])
  })

  test('meets a limit when it starts calls without end', async () => {
    const { session, problems } = await startSession({
      plugins: [faulty('for (;;) $.state.get({ plugin: "a", key: "b" })')],
    })
    expect((await bash(session, 'fault')).result).toBe('ran')
    expect(errorsIn(problems)[0].message).toContain('calls are in flight')
  })

  test('cannot keep other events out with a busy loop of calls', async () => {
    const busy = faulty(
      '(async () => { for (;;) await $.state.get({ plugin: "a", key: "b" }) })(); return next(e)',
    )
    const { session } = await startSession({ plugins: [busy, guard()], onRecord: undefined })
    await bash(session, 'fault')
    expect(await bash(session, 'risky')).toEqual({ deny: 'guarded' })
  })
})

describe('a mod that allocates without end', () => {
  const small = { sandboxMemoryBytes: 256 * MB }
  const BUFFERS = 'for (const all = []; ; ) all.push(new Uint8Array(2 ** 22).fill(1))'

  test.each([
    ['objects', 'for (const all = []; ; ) all.push({ at: [all.length] })'],
    ['a map', 'for (const all = new Map(); ; ) all.set(all.size, String(all.size).repeat(9))'],
    ['typed arrays', BUFFERS],
  ])('in %s costs one reported failure, and the next call works', async (_what, code) => {
    const { session, problems } = await startSession({ plugins: [faulty(code), guard()], ...small })
    const run = vi.fn()
    expect((await bash(session, 'fault', run)).deny).toContain('while faulty was running')
    expect(run).not.toHaveBeenCalled()
    expect(await bash(session, 'risky')).toEqual({ deny: 'guarded' })
    expect((await bash(session, 'ls')).result).toBe('ran')
    expect(problems).toMatchObject([{ code: 'sandbox-crashed', plugin: 'faulty' }])
  })

  test.each([
    ['is skipped', '', { result: 'ran' }],
    [
      'refuses if it has a .catch',
      '.catch(() => undefined)',
      { deny: expect.stringContaining('three times') },
    ],
  ])('is not run after three crashes, and %s', async (_what, tail, outcome) => {
    const { session, problems } = await startSession({ plugins: [faulty(BUFFERS, tail)], ...small })
    for (let crashes = 0; crashes < 3; crashes++) await bash(session, 'fault')
    expect(await bash(session, 'fault')).toMatchObject(outcome)
    expect(problems.filter(({ code }) => code === 'sandbox-crashed')).toHaveLength(3)
  })

  test('as it loads is named, and fails the load', async () => {
    const bomb = makePlugin('bomb', { register: `${BUFFERS}\nexport const register = () => {}` })
    await expect(startSession({ plugins: [guard(), bomb], ...small })).rejects.toMatchObject({
      problems: [{ code: 'sandbox-crashed', plugin: 'bomb' }],
    })
  })
})

describe('the sandbox process', () => {
  test('when killed, refuses the call in flight, and its mods start over with session.start', async () => {
    const register = on => {
      on('session.start', (_, e, next) => {
        on('tool.call', { command: 'risky' }, () => ({ deny: 'guarded' }))
        return next(e)
      })
    }
    const { session, problems } = await startSession({ plugins: [makePlugin('late', { register })] })
    const held = await session.beginTool({ tool: 'Bash', input: { command: 'ls' } })
    process.kill(sandboxesOf()[0], 'SIGKILL')
    expect((await held.finish('a secret')).deny).toContain('SIGKILL')
    expect(await bash(session, 'risky')).toEqual({ deny: 'guarded' })
    expect(problems).toMatchObject([{ code: 'sandbox-crashed', plugin: '' }])
  })

  test('when stuck, is replaced', async () => {
    const { session } = await startSession({ plugins: [guard()] })
    process.kill(sandboxesOf()[0], 'SIGSTOP')
    expect((await bash(session, 'ls')).deny).toContain('stopped answering')
    expect((await bash(session, 'ls')).result).toBe('ran')
  })

  test('loses nothing when it sleeps past its own time limit', async () => {
    const { session, problems } = await startSession({ plugins: [guard()] })
    await sleep(10_500)
    expect(await bash(session, 'risky')).toEqual({ deny: 'guarded' })
    expect(problems).toEqual([])
  })

  test('is gone after close', async () => {
    const { engine } = await startSession({ plugins: [guard()] })
    expect(sandboxesOf()).toHaveLength(1)
    await engine.close()
    expect(sandboxesOf()).toEqual([])
  })

  test.each(['await engine.close()', ''])('lets Node exit by itself after %j', async ending => {
    const script = `
      import { createEngine } from 'hookchain'
      const engine = await createEngine({ plugins: [${JSON.stringify(guard())}] })
      const session = await engine.startSession({ cwd: '/' })
      console.log((await session.callTool({ tool: 'Bash', input: { command: 'risky' } }, () => {})).deny)
      ${ending}`
    const env = { HOME: makePlugin('home') }
    const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], {
      env,
    })
    expect(stdout).toBe('guarded\n')
  })
})

describe('failures that nobody awaits', () => {
  test.each([
    ['a rejected promise', "Promise.reject(new Error('stray'))"],
    ['a timer', "$.clock.after(1, () => { throw new Error('stray') })"],
  ])('%s is reported with its line', async (_what, code) => {
    const { session, problems } = await startSession({ plugins: [faulty(`${code}; return next(e)`)] })
    await bash(session, 'fault')
    await vi.waitFor(() =>
      expect(problems).toMatchObject([{ code: 'background-failed', plugin: 'faulty', line: 2 }]),
    )
  })

  test('a hook that runs on after it was abandoned is reported', async () => {
    const impatient = makePlugin('impatient', {
      register: on => {
        on('tool.call', (_, e, next) => {
          next(e).catch(() => {})
          return { deny: 'no' }
        })
      },
    })
    const { session, problems } = await startSession({
      plugins: [impatient, faulty('await $.clock.sleep(8000)')],
    })
    expect(await bash(session, 'fault')).toEqual({ deny: 'no' })
    await vi.waitFor(() => expect(problems).toMatchObject([{ code: 'hook-lingers', plugin: 'faulty' }]), 7500)
  })

  test('a tool does not run once a hook above has denied it', async () => {
    const { session } = await startSession({ plugins: [faulty("next(e); return { deny: 'no' }")] })
    const run = vi.fn()
    expect(await bash(session, 'fault', run)).toEqual({ deny: 'no' })
    await session.end()
    expect(run).not.toHaveBeenCalled()
  })
})
