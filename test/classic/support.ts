import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { startSession } from '../support/engine.ts'
import { commands, prints } from '../support/project.ts'

export const bash = (command = 'ls') => ({ tool_name: 'Bash', tool_input: { command } })

export const command = (text, fields) => ({ type: 'command', command: text, ...fields })

/** A shell command that prints `fields` as the `hookSpecificOutput` of `event`. */
export const answers = (event, fields) => prints({ hookSpecificOutput: { hookEventName: event, ...fields } })

export const decides = (permissionDecision, fields) =>
  answers('PreToolUse', { permissionDecision, ...fields })

/** A session, with a `fire` that resolves to the event's outcome, its steps and its problems' codes. */
export async function start(options, sessionOptions) {
  const started = await startSession(options, sessionOptions)
  async function fire(event, input = bash(), raiseOptions = {}) {
    const outcome = await started.session.dispatch(event, input, raiseOptions)
    const { steps, problems } = started.records.at(-1) ?? { steps: [], problems: [] }
    return { outcome, steps, step: steps[0], problems, codes: problems.map(({ code }) => code) }
  }
  return { ...started, fire }
}

/** `start`, with one group of handlers on `event` in a settings file. */
export function startWith(event, handlers, { settings, matcher, session, ...options } = {}) {
  const hooks = { [event]: [{ ...commands(...handlers)[0], matcher }] }
  return start({ settings: { ...settings, hooks }, ...options }, session)
}

/** Fires `event` once at `handlers`. */
export async function fireAt(event, handlers, { input, ...options } = {}) {
  const started = await startWith(event, handlers, options)
  return { ...started, ...(await started.fire(event, input)) }
}

/** Waits for a handler to write a process id to `name` in `folder`. */
export async function pidIn(folder, name = 'pid') {
  const file = join(folder, name)
  await expect.poll(() => existsSync(file) && readFileSync(file, 'utf8')).toMatch(/\d\n/)
  return Number(readFileSync(file, 'utf8'))
}

export async function expectGone(pid) {
  await expect.poll(() => isRunning(pid)).toBe(false)
}

/** A process that has ended counts as gone even before anyone has reaped it. */
export function isRunning(pid) {
  try {
    process.kill(pid, 0)
    return process.platform !== 'linux' || !readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z ')
  } catch {
    return false
  }
}
