import { type Attributes, context, type Span, SpanStatusCode, type Tracer, trace } from '@opentelemetry/api'
import { isFields } from '../../events/data.ts'
import type { DispatchRecord } from '../../events/record.ts'
import { hasFailed, hasFired, isDecision, toDecision } from '../audit/decision.ts'
import type { AuditStep, Decision } from '../audit/format.ts'

export interface SpanOptions {
  /** Default: the global provider's tracer named `hookchain`. */
  readonly tracer?: Tracer | undefined
  /** Also record each event's input, masked as in the audit log. Default: false. */
  readonly includeInput?: boolean | undefined
}

/** An `onRecord` that makes a span of each decision, with one inside it for each hook that fired. */
export function recordSpans({
  tracer = trace.getTracer('hookchain'),
  includeInput = false,
}: SpanOptions = {}): (record: DispatchRecord) => void {
  return record => {
    if (!isDecision(record)) return
    const decision = toDecision(record)
    const startTime = record.startedAt
    const span = tracer.startSpan(decision.event, {
      startTime,
      attributes: ofDecision(decision, includeInput),
    })
    const inside = trace.setSpan(context.active(), span)
    for (const step of decision.steps.filter(hasFired)) {
      const child = tracer.startSpan(
        `${step.plugin} ${step.event}`,
        { startTime, attributes: ofStep(step) },
        inside,
      )
      end(child, startTime + step.ms, hasFailed(step) ? step.why : undefined)
    }
    end(span, startTime + decision.ms, decision.decision === 'failed' ? decision.reason : undefined)
  }
}

function end(span: Span, time: number, failure: string | undefined): void {
  if (failure !== undefined) span.setStatus({ code: SpanStatusCode.ERROR, message: failure })
  span.end(time)
}

function ofDecision(
  { session, decision, reason, input, inputAfter }: Decision,
  includeInput: boolean,
): Attributes {
  const { tool, tool_use_id: id } = isFields(input) ? input : {}
  return {
    'session.id': session,
    'hookchain.decision': decision,
    'hookchain.reason': reason,
    ...(typeof tool === 'string' && { 'gen_ai.tool.name': tool }),
    ...(typeof id === 'string' && { 'gen_ai.tool.call.id': id }),
    ...(includeInput && {
      'hookchain.input': JSON.stringify(input),
      'hookchain.input_after': JSON.stringify(inputAfter),
    }),
  }
}

function ofStep({ plugin, kind, outcome, why, file, line }: AuditStep): Attributes {
  return {
    'hookchain.plugin': plugin,
    'hookchain.kind': kind,
    'hookchain.outcome': outcome,
    'hookchain.reason': why,
    'code.file.path': file,
    'code.line.number': line,
  }
}
