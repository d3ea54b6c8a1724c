import { inspect } from 'node:util'
import { differences } from '../events/changes.ts'
import { isFields, messageOf } from '../events/data.ts'
import type { Change, Step } from '../events/record.ts'
import type { Descent, Miss } from './dispatch.ts'
import { describeFailure } from './failure.ts'
import type { Hook } from './hook.ts'
import type { Mismatch } from './matcher.ts'
import { Overrun } from './task.ts'
import { ownTime } from './trace.ts'
import type { Visit } from './visit.ts'

type Verdict = Pick<Step, 'outcome' | 'why'>

/** What every hook on the event did, read off the descents that really happened. */
export function stepsOf(first: Descent): Step[] {
  const { event, hooks } = first.dispatch
  const steps: Step[] = []
  const add = (hook: Hook, depth: number, verdict: Verdict, ms = 0, changes: Change[] = []): void => {
    steps.push({ event, kind: 'mod', ...hook.site, depth, ...verdict, ms, changes })
  }

  const walk = ({ misses, visit }: Descent, depth: number): void => {
    for (const miss of misses) add(miss.hook, depth, judgeMiss(miss))
    if (!visit) return
    const changes = changesOf(visit)
    add(visit.hook, depth, judgeVisit(visit, changes), ownTime(visit), changes)
    const descents = visit.calls.flatMap(call => call.descent ?? [])
    for (const descent of descents) walk(descent, depth + 1)
    if (descents.length > 0) return
    const why = `never reached: ${visit.hook.link.name} answered first`
    for (const hook of hooks.slice(visit.index + 1)) add(hook, depth + 1, { outcome: 'skipped', why })
  }

  walk(first, 0)
  return steps
}

function judgeMiss(miss: Miss): Verdict {
  if ('mismatch' in miss) return { outcome: 'unmatched', why: describeMismatch(miss.mismatch) }
  const why = 'bypass' in miss ? `${miss.bypass.by.name} sent the event on past it` : miss.unheard
  return { outcome: 'skipped', why }
}

function describeMismatch({ key, wanted, isPresent, found }: Mismatch): string {
  if (!isPresent) return `matcher wants \`${key}\`, which the event does not have`
  const verb = typeof wanted === 'object' && wanted !== null ? 'match' : 'equal'
  return `matcher \`${brief(wanted)}\` does not ${verb} ${key} \`${brief(found)}\``
}

function brief(value: unknown): string {
  const text = typeof value === 'string' ? value : inspect(value, { breakLength: Number.POSITIVE_INFINITY })
  return text.length > 80 ? `${text.slice(0, 79)}…` : text
}

function judgeVisit(visit: Visit, changes: readonly Change[]): Verdict {
  const { failure, result, lastCall, descent } = visit
  if (failure) {
    const outcome = failure.error instanceof Overrun ? 'timed-out' : 'crashed'
    return { outcome, why: describeFailure(visit, failure.error) }
  }
  if (descent.cancel.isAborted)
    return { outcome: 'skipped', why: 'abandoned: its answer came too late to count' }
  if (result.state === 'rejected') {
    return { outcome: 'passed', why: `let a rejection from beneath pass: ${messageOf(result.error)}` }
  }
  const refusalIn = (value: unknown): string | undefined =>
    isFields(value) ? descent.dispatch.row.refusal?.read(value) : undefined
  const reason = refusalIn(result.value)
  const beneath = lastCall?.result.value
  if (reason !== undefined && reason !== refusalIn(beneath)) {
    const isLate = beneath !== undefined && refusalIn(beneath) === undefined
    return { outcome: 'refused', why: isLate ? `${reason} (after \`next\`, so it had already run)` : reason }
  }
  if (lastCall?.result.state !== 'resolved') return { outcome: 'answered', why: 'gave the result itself' }
  if (changes.length === 0) return { outcome: 'passed', why: 'passed it on unchanged' }
  return { outcome: 'changed', why: `changed ${changes.map(({ path }) => `\`${path}\``).join(', ')}` }
}

function changesOf({ input, lastCall, result }: Visit): Change[] {
  if (!lastCall) return []
  const isComparable = lastCall.result.state === 'resolved' && result.state === 'resolved'
  return [
    ...differences('input', input, lastCall.input),
    ...(isComparable ? differences('result', lastCall.result.value, result.value) : []),
  ]
}
