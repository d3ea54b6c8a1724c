import type { Handler } from '../config/types.ts'
import type { Change, Step, StepOutcome } from '../events/record.ts'
import type { Finding } from './finding.ts'
import type { ClassicOutcome } from './outcome.ts'

/** What became of one handler at one firing. */
export interface Account {
  readonly handler: Handler
  readonly outcome: StepOutcome
  readonly why: string
  readonly findings: readonly Finding[]
  /** Its share of the event's outcome. Absent when it did not run. */
  readonly share?: ClassicOutcome
  readonly changes?: readonly Change[]
  readonly ms?: number
}

export function toStep(
  { handler, outcome, why, findings, changes = [], ms = 0 }: Account,
  depth: number,
): Step {
  const { event, plugin, file, line } = handler
  const untold = findings.map(finding => finding.why).filter(clause => !why.includes(clause))
  const told = [why, ...untold].filter(Boolean).join('; ')
  return {
    event: `classic.${event}`,
    kind: 'classic',
    plugin,
    file,
    line,
    depth,
    outcome,
    why: told,
    ms,
    changes,
  }
}
