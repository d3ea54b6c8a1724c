import { type Fields, isFields, messageOf } from '../../events/data.ts'
import { newToolUseId } from '../../events/methods/tool.ts'
import { withEither } from '../../system/abort.ts'
import { isHeard, raiseClassic, stopOf } from '../classic.ts'
import type { Conversation } from '../conversation.ts'
import type { Flight } from '../flight.ts'
import type { HostContext, ToolUse } from '../host.ts'
import type { Loop } from '../loop.ts'
import type { BatchOutcome, ToolOutcome } from '../outcomes.ts'
import { recorded } from '../raise.ts'
import { textOf } from '../text.ts'
import type { RunTool, ToolCall } from '../types.ts'
import { toEnvelope, toolFields } from './envelope.ts'
import { type Executor, Pipeline } from './pipeline.ts'
import type { Settled } from './settled.ts'

/** Bounds the memory of a host that never finishes a batch. */
const LONGEST_BATCH = 1000

/** One of the model's calls: the pipeline, and what the conversation keeps of it. */
export async function callTool(
  conversation: Conversation,
  { tool, input, id = newToolUseId(), agentId, signal }: ToolCall<object>,
  executor: Executor,
): Promise<ToolOutcome> {
  if (typeof tool !== 'string' || !isFields(input)) {
    throw new TypeError("A tool call needs the tool's name and an object of arguments: { tool, input }.")
  }
  signal?.throwIfAborted()
  const use = { tool, input, id, agentId }
  const loop = conversation.loopOf(agentId)
  loop?.transcript.add({ role: 'assistant', content: [{ type: 'tool_use', id, name: tool, input }] })

  const pipeline = new Pipeline(conversation, use, executor)
  const call = (flight: Flight): Promise<ToolOutcome> =>
    recorded(conversation, 'tool.call', toEnvelope(use), flight, own => pipeline.call(own))
  const outcome = await (signal
    ? withEither(signal, conversation.closing, either => call({ signal: either }))
    : call({}))
  if (outcome.defer) return outcome
  if (loop) remember(conversation, loop, use, outcome)
  const waiting = agentId === undefined ? conversation.takeContext() : []
  return waiting.length > 0 ? { ...outcome, context: [...(outcome.context ?? []), ...waiting] } : outcome
}

/** The host's end of `session.callTool`. */
export function executorOf(
  conversation: Conversation,
  call: ToolCall<object>,
  run: RunTool | undefined,
): Executor {
  return {
    ask: call.ask ?? conversation.host.ask,
    execute: async (input, flight) =>
      run
        ? attempt(context => run(input, context), conversation.hostContext(flight))
        : { result: `No hook answered the call of ${call.tool}.`, isError: true },
  }
}

/** Runs a tool that is a function. A throw is the tool's failure, unless the call was aborted. */
export async function attempt(
  run: (context: HostContext) => unknown,
  context: HostContext,
): Promise<Settled> {
  try {
    return { result: await run(context) }
  } catch (error) {
    context.signal.throwIfAborted()
    return { result: messageOf(error), isError: true }
  }
}

export async function finishToolBatch(
  conversation: Conversation,
  agentId: string | undefined,
  flight: Flight,
): Promise<BatchOutcome> {
  const loop = conversation.loopOf(agentId)
  const fields = {
    ...(agentId !== undefined && { agent_id: agentId }),
    tool_calls: loop?.batch.splice(0) ?? [],
  }
  const outcome = await raiseClassic(conversation, 'PostToolBatch', fields, flight)
  const stop = stopOf(outcome)
  if (stop && loop?.turn) loop.turn.isStopped = true
  const waiting = agentId === undefined ? conversation.takeContext() : []
  return { context: [...outcome.context, ...waiting], ...(stop && { stop }) }
}

function remember(conversation: Conversation, loop: Loop, use: ToolUse, outcome: ToolOutcome): void {
  const text = outcome.deny ?? textOf(outcome.result)
  const is_error = outcome.deny !== undefined || outcome.isError === true
  const content = [{ type: 'tool_result', tool_use_id: use.id, content: text, is_error }]
  loop.transcript.add({ role: 'user', content }, outcome.result)
  if (loop.turn) {
    loop.turn.continuations = 0
    loop.turn.isStopped ||= outcome.stop !== undefined
  }
  if (!isHeard(conversation, 'PostToolBatch')) return
  const entry: Fields = { ...toolFields({ ...use, agentId: undefined }), tool_response: text }
  if (loop.batch.push(entry) > LONGEST_BATCH) loop.batch.shift()
}
