import { isFields } from '../../events/data.ts'
import type { DispatchRecord, Step } from '../../events/record.ts'
import { verdictOf } from '../../events/verdict.ts'
import { type AuditStep, type Decision, NO_RESULT } from './format.ts'
import { maskText, maskValue } from './mask.ts'

const REWRITE = 'input.'

export function hasFired({ outcome }: Pick<Step, 'outcome'>): boolean {
  return outcome !== 'unmatched' && outcome !== 'skipped'
}

export function hasFailed({ outcome }: Pick<Step, 'outcome'>): boolean {
  return outcome === 'did-not-start' || outcome === 'crashed' || outcome === 'timed-out'
}

/** Every tool call is a decision, even one that no hook matched. Any other event is one if a hook fired. */
export function isDecision({ event, steps }: DispatchRecord): boolean {
  return event === 'tool.call' || steps.some(hasFired)
}

/** A record without what must not be kept: results, secrets and bulk. */
export function toDecision(record: DispatchRecord): Decision {
  const { decision, reason } = judge(record)
  return {
    session: record.sessionId,
    event: record.event,
    decision,
    reason: reason && maskText(reason),
    ms: rounded(record.ms),
    input: maskValue(record.input),
    inputAfter: maskValue(rewritten(record)),
    steps: record.steps.map(toAuditStep),
  }
}

function judge(record: DispatchRecord): Pick<Decision, 'decision' | 'reason'> {
  if (record.error !== undefined) return { decision: 'failed', reason: record.error }
  const { isRefusal, reason, title } = verdictOf(record)
  if (reason === NO_RESULT) return { decision: 'unfinished', reason }
  if (isRefusal) return { decision: 'refused', reason: reason || title }
  for (const decision of ['answered', 'changed'] as const) {
    const step = record.steps.find(({ outcome }) => outcome === decision)
    if (step) return { decision, reason: step.why }
  }
  return { decision: 'passed' }
}

/** The input with every hook's rewrite, in the order that they were made. */
function rewritten({ input, steps }: DispatchRecord): unknown {
  const rewrites = steps.flatMap(step => step.changes).filter(({ path }) => path.startsWith(REWRITE))
  if (rewrites.length === 0 || !isFields(input)) return undefined
  return {
    ...input,
    ...Object.fromEntries(rewrites.map(({ path, after }) => [path.slice(REWRITE.length), after])),
  }
}

function toAuditStep({ changes, depth: _depth, why, ms, ...step }: Step): AuditStep {
  return { ...step, why: maskText(why), ms: rounded(ms), changed: changes.map(({ path }) => maskText(path)) }
}

function rounded(ms: number): number {
  return Math.round(ms * 100) / 100
}
