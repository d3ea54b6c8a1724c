import { describeProblem, type Report } from '../events/problem.ts'

/** How many lines are remembered, so that a long-lived server's memory stays bounded. */
const REMEMBERED = 1000

/** The default `onProblem`: each error and warning once, as a line on stderr. */
export function reportToStderr(): Report {
  const printed = new Set<string>()
  return problem => {
    if (problem.severity === 'note') return
    // A message may quote a hook's output, which must not move the cursor or forge a line.
    const line = describeProblem(problem).replace(/\p{Cc}+/gu, ' ')
    if (printed.has(line)) return
    if (printed.size === REMEMBERED) printed.clear()
    printed.add(line)
    process.stderr.write(`hookchain: ${problem.severity}: ${line}\n`)
  }
}
