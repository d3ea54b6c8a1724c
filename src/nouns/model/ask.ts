import { type Fields, isFields, messageOf } from '../../events/data.ts'
import { MAX_TIMER_MS } from '../../events/limits.ts'
import type { ModelReply, ModelRequest } from '../../events/model.ts'
import { problem } from '../../events/problem.ts'
import { deadline, untilAborted } from '../../system/abort.ts'
import { redact } from '../../system/redact.ts'
import type { Call } from '../answers.ts'
import type { SessionFacts } from '../facts.ts'
import { textOf } from '../session/messages.ts'

const NO_USAGE = {
  input_tokens: 0,
  output_tokens: 0,
  cache_read_input_tokens: 0,
  cache_creation_input_tokens: 0,
}
const API_ERRORS: Readonly<Record<number, string>> = {
  400: 'invalid_request',
  401: 'authentication_failed',
  402: 'billing_error',
  403: 'authentication_failed',
  404: 'model_not_found',
  429: 'rate_limit',
  529: 'overloaded',
}

export type Result = { readonly isAnswered: boolean; readonly text?: string } & Fields

/** What the model does never rejects: a failure, silence and an abort are all results. */
export async function ask(
  facts: SessionFacts,
  request: Omit<ModelRequest, 'signal'>,
  { origin: { plugin }, signal: parent }: Call,
  ms = MAX_TIMER_MS,
): Promise<Result> {
  const { model } = facts
  if (!model) throw new Error('$.model needs a model, and the host gave none. Pass `host.model`.')
  const { signal, clear } = deadline(parent, ms, `The model took over ${ms} ms.`)
  try {
    signal.throwIfAborted()
    return describeReply(await untilAborted(model({ ...request, signal }), signal))
  } catch (error) {
    if (signal.aborted) return { isAnswered: false, reason: 'aborted', usage: NO_USAGE }
    const message = `The host's model failed: ${redact(messageOf(error))}`
    facts.report(problem('mod-model-failed', { plugin, file: '', line: 0 }, message))
    const status = isFields(error) && typeof error.status === 'number' ? error.status : null
    return { isAnswered: false, reason: 'api-error', status, error: errorKind(status), usage: NO_USAGE }
  } finally {
    clear()
  }
}

function describeReply({ content, model, usage: counted }: ModelReply): Result {
  const usage = { ...NO_USAGE, ...counted }
  const text = textOf(content)
  const isAnswered = text !== '' || content.some(block => block.type === 'tool_use')
  return {
    isAnswered,
    ...(isAnswered ? { text, content } : { reason: 'empty-reply' }),
    usage,
    ...(model && { model }),
  }
}

function errorKind(status: number | null): string {
  if (status === null) return 'unknown'
  return API_ERRORS[status] ?? (status >= 500 ? 'server_error' : 'unknown')
}
