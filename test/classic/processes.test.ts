import { mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { prints, writeFiles } from '../support/project.ts'
import { bash, command, decides, expectGone, fireAt, isRunning, pidIn, startWith } from './support.ts'

test('did not start, crashed, timed out and refused are four outcomes', async () => {
  const { steps, outcome, codes } = await fireAt('PreToolUse', [
    command('no-such-program', { args: [] }),
    'kill -9 $$',
    command('sleep 60', { timeout: 0.1 }),
    'exit 2',
  ])
  expect(steps.map(step => step.outcome)).toEqual(['did-not-start', 'crashed', 'timed-out', 'refused'])
  expect(codes).toEqual(['command-not-found', 'handler-crashed', 'handler-timed-out'])
  expect(outcome).toMatchObject({ ran: 4, errors: 3, decision: 'deny' })
})

test.each([
  ['a folder', command('/', { args: [] }), 'command-not-executable'],
  ['a script without its x bit', 'echo true > plain; ./plain', 'command-not-executable'],
  ['an argument with a NUL', command('echo', { args: ['secret\0'] }), 'handler-did-not-start'],
  ['an argument that is too long', command('echo', { args: ['x'.repeat(3e6)] }), 'handler-did-not-start'],
])('%s does not start', async (_, handler, code) => {
  const { step, codes } = await fireAt('PreToolUse', [handler])
  expect([step.outcome, ...codes]).toEqual(['did-not-start', code])
  expect(step.why).not.toContain('secret')
})

test('a handler need not read a large stdin, and one that does gets all of it', async () => {
  const input = bash('é'.repeat(2_000_000))
  const { steps } = await fireAt('PreToolUse', ['exit 2', 'test "$(wc -c)" -gt 4000000'], { input })
  expect(steps.map(step => step.outcome)).toEqual(['refused', 'passed'])
})

test.each(['yes', 'yes >&2'])('the flood of `%s` is stopped at the limit', async flood => {
  const { step, cwd } = await fireAt('PreToolUse', [`echo $$ > pid; ${flood}`])
  expect(step).toMatchObject({ outcome: 'crashed', why: expect.stringContaining('16 MB') })
  await expectGone(await pidIn(cwd))
})

test.each([
  ['a child', 'sleep 600 & echo $! > pid; wait'],
  ['a child that ignores SIGTERM', 'trap "" TERM; sleep 600 & echo $! > pid; wait'],
  [
    'a quiet child that ignores SIGTERM',
    '(trap "" TERM; exec sleep 600) >/dev/null 2>&1 & echo $! > pid; wait',
  ],
  ['an orphan', '(sleep 600 & echo $! > pid); sleep 600'],
  [
    'a child in a session of its own',
    `"${process.execPath}" -e 'console.log(child_process.spawn("sleep", ["600"], { detached: true }).pid)' > pid`,
  ],
])('an abort ends %s', async (_, script) => {
  const { fire, cwd } = await startWith('PreToolUse', [script])
  const controller = new AbortController()
  const firing = fire('PreToolUse', bash(), { signal: controller.signal })
  const pid = await pidIn(cwd)
  controller.abort(new Error('No longer wanted.'))
  await expect(firing).rejects.toThrow('No longer wanted.')
  await expectGone(pid)
})

test('a timeout ends the tree and drops what it had printed', async () => {
  const script = `trap "" TERM; ${decides('deny')}; sleep 600 & echo $! > pid; wait`
  const { outcome, step, cwd } = await fireAt('PreToolUse', [command(script, { timeout: 2 })])
  expect(step.why).toBe('it timed out after 2 s')
  expect(outcome).toMatchObject({ blocked: false, errors: 1 })
  await expectGone(await pidIn(cwd))
})

test('a timeout too long for a timer does not fire at once', async () => {
  const { step } = await fireAt('PreToolUse', [command('sleep 0.1; exit 2', { timeout: 1e9 })])
  expect(step.outcome).toBe('refused')
})

test('a child left on the pipes turns an allow into a denial, and ends with the session', async () => {
  const { outcome, codes, cwd, session } = await fireAt('PreToolUse', [
    `sleep 600 & echo $! > pid; ${decides('allow')}`,
  ])
  expect(outcome.decision).toBe('deny')
  expect(codes).toEqual(['pipes-held'])
  const pid = await pidIn(cwd)
  expect(isRunning(pid)).toBe(true)
  await session.end()
  await expectGone(pid)
})

test('a daemon that let go of the pipes is left alone', async () => {
  const { codes, cwd, engine } = await fireAt('PreToolUse', ['sleep 600 >/dev/null 2>&1 & echo $! > pid'])
  const pid = await pidIn(cwd)
  onTestFinished(() => process.kill(pid))
  await engine.close()
  expect(codes).toEqual([])
  expect(isRunning(pid)).toBe(true)
})

test('closing rejects an event in flight, so that a guard that was cut off lets nothing through', async () => {
  const { session, engine, cwd } = await startWith('PreToolUse', ['trap "" TERM; echo $$ > pid; sleep 600'])
  let hasRun = false
  const call = session.callTool({ tool: 'Bash', input: { command: 'ls' } }, () => (hasRun = true))
  const rejected = expect(call).rejects.toThrow()
  const pid = await pidIn(cwd)
  await engine.close()
  await rejected
  expect({ hasRun, isRunning: isRunning(pid) }).toEqual({ hasRun: false, isRunning: false })
})

test('a guard still runs when the working folder, and then the project, is deleted', async () => {
  const { fire, session, cwd } = await startWith('PreToolUse', ['pwd -P >&2; exit 2'])
  mkdirSync(join(cwd, 'build'))
  await session.changeCwd(join(cwd, 'build'))
  rmSync(join(cwd, 'build'), { recursive: true })
  expect((await fire('PreToolUse')).outcome.reason.split(': ').at(-1)).toBe(cwd)
  rmSync(cwd, { recursive: true })
  expect((await fire('PreToolUse')).outcome.blocked).toBe(true)
})

test('a guard still runs when a file has taken the place of the working folder', async () => {
  const { fire, session, cwd } = await startWith('PreToolUse', ['exit 2'])
  await session.changeCwd('build')
  writeFiles(cwd, { build: 'No folder.' })
  expect((await fire('PreToolUse')).outcome.blocked).toBe(true)
})

test('a character split between two writes arrives whole', async () => {
  const script = `printf '{"systemMessage":"\\303'; sleep 0.1; printf '\\251"}'`
  const { outcome } = await fireAt('PreToolUse', [script, prints({ systemMessage: '😀' })])
  expect(outcome.systemMessages).toEqual(['é', '😀'])
})
