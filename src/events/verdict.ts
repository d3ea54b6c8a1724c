import { type Fields, isFields } from './data.ts'
import type { DispatchRecord } from './record.ts'
import { rowOf } from './table.ts'

export interface Verdict {
  readonly title: string
  readonly tone: 'good' | 'bad' | 'unsure'
  /** Empty when there is nothing to add. */
  readonly reason: string
  /** The event was refused, blocked or stopped. */
  readonly isRefusal: boolean
}

/** What a dispatch came to, in a word or two. */
export function verdictOf({ event, outcome, error, steps }: DispatchRecord): Verdict {
  if (event.startsWith('clock.') && error?.endsWith('aborted.')) return good('Cancelled', '')
  if (error !== undefined) return { title: 'Failed', tone: 'bad', reason: error, isRefusal: false }
  const result = isFields(outcome) ? outcome : {}
  const decided = event.startsWith('classic.') ? classicVerdict(result) : modVerdict(event, result)
  if (decided) return decided

  const failures = steps.filter(step => ['crashed', 'timed-out', 'did-not-start'].includes(step.outcome))
  if (failures.length > 0) {
    return unsure(
      'Went ahead',
      `${failures.length === 1 ? 'a hook' : `${failures.length} hooks`} failed on the way.`,
    )
  }
  const answerer = steps.find(
    step => step.event === event && step.kind === 'mod' && step.outcome === 'answered',
  )
  if (answerer) return good('Answered', `${answerer.plugin} gave the result itself.`)
  if (steps.length === 0) return good('Went ahead', 'no hook is on this event.')
  if (steps.every(step => step.outcome === 'unmatched')) return good('Went ahead', 'no hook matched.')
  return good(steps.some(step => step.outcome === 'changed') ? 'Went ahead, changed' : 'Went ahead', '')
}

function classicVerdict({
  blocked,
  decision,
  reason,
  stopReason,
  continue: goesOn,
}: Fields): Verdict | undefined {
  if (goesOn === false) return refusal('Stopped', stopReason ?? reason)
  if (blocked) return refusal(decision === 'deny' ? 'Refused' : 'Blocked', reason)
  if (decision === 'ask') return unsure('Asks a person', reason)
  if (decision === 'defer') return unsure('Deferred', reason)
  return decision === 'allow' ? good('Allowed', reason) : undefined
}

function modVerdict(event: string, result: Fields): Verdict | undefined {
  if (typeof result.stop === 'string') return refusal('Stopped', result.stop)
  if (result.defer === true) return { ...refusal('Deferred', ''), tone: 'unsure' }
  const reason = rowOf(event)?.refusal?.read(result)
  if (reason !== undefined) return refusal('Refused', reason)
  return result.decision === 'ask' ? unsure('Asks a person', result.reason) : undefined
}

function good(title: string, reason: unknown): Verdict {
  return { title, tone: 'good', reason: String(reason ?? ''), isRefusal: false }
}

function unsure(title: string, reason: unknown): Verdict {
  return { ...good(title, reason), tone: 'unsure' }
}

function refusal(title: string, reason: unknown): Verdict {
  return { ...good(title, reason), tone: 'bad', isRefusal: true }
}
