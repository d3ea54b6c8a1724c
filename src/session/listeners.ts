import { messageOf } from '../events/data.ts'
import { describeProblem, type Problem, problem, type Report, type Site } from '../events/problem.ts'
import { redact } from '../system/redact.ts'

/** The site of a problem that is no plugin's. */
export const NOWHERE: Site = { plugin: '', file: '', line: 0 }

/** How many lines are remembered, so that a long-lived server's memory stays bounded. */
const REMEMBERED = 1000

/** Sends problems to the host's `onProblem`, or else to stderr. */
export function reporter(onProblem: Report | undefined): Report {
  const printed = new Set<string>()
  function print(found: Problem): void {
    if (found.severity === 'note') return
    // A message may quote a hook's words, which must not leak a key, move the cursor or forge a line.
    const line = describeProblem({ ...found, message: redact(found.message) }).replace(/\p{Cc}+/gu, ' ')
    if (printed.has(line)) return
    if (printed.size === REMEMBERED) printed.clear()
    printed.add(line)
    process.stderr.write(`hookchain: ${found.severity}: ${line}\n`)
  }
  return onProblem ? found => tell('onProblem', print, () => onProblem(found)) : print
}

/** Calls one of the host's listeners. One that fails, now or later, must not change a verdict. */
export function tell(listener: string, report: Report, call: () => unknown): void {
  const failed = (error: unknown): void =>
    report(problem('listener-failed', NOWHERE, `The host's ${listener} threw: ${messageOf(error)}`))
  try {
    const result = call()
    if (result instanceof Promise) result.catch(failed)
  } catch (error) {
    failed(error)
  }
}
