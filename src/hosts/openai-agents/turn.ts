import {
  type AgentInputItem,
  type CallModelInputFilter,
  extractAllTextOutput,
  type NonStreamRunOptions,
  type RunResult,
  type RunState,
  type StreamedRunResult,
  user,
} from '@openai/agents'
import { StoppedByHookError } from '../agents/stopped.ts'
import type { AnyAgent, Conversation } from './conversation.ts'

export type Input = string | AgentInputItem[] | RunState<unknown, AnyAgent>
export type Options = Omit<NonStreamRunOptions<unknown, AnyAgent>, 'stream'>
type Result = RunResult<unknown, AnyAgent> | StreamedRunResult<unknown, AnyAgent>

/** One run of the SDK's runner. It yields the run's events, if it streams. */
export type Run<Event, Ended> = (
  agent: AnyAgent,
  input: Input,
  options: Options,
) => AsyncGenerator<Event, Ended>

/** A prompt, and as many runs as it takes for the Stop hooks to be content. Returns the last run's result. */
export async function* takeTurn<Event, Ended extends Result>(
  conversation: Conversation,
  run: Run<Event, Ended>,
  ...[first, given, own]: Parameters<Run<Event, Ended>>
): AsyncGenerator<Event, Ended> {
  const { session, calls, runner } = conversation
  const { signal } = own
  const filter = inputFilter(conversation, own.callModelInputFilter ?? runner.config.callModelInputFilter)
  conversation.signal = signal
  let next: Parameters<typeof run> = [
    first,
    await admit(conversation, given, signal),
    { ...own, callModelInputFilter: filter },
  ]
  try {
    for (;;) {
      const result = yield* run(...next)
      signal?.throwIfAborted()
      if (result.interruptions.length > 0) return result
      await calls.release()
      const { continueWith, stop } = await session.finishTurn({ answer: answerOf(result), signal })
      calls.stop ??= stop
      if (continueWith === undefined) return result
      next = [result.lastAgent ?? first, ...continuation(result, user(continueWith), next[2])]
    }
  } catch (error) {
    await calls.release()
    const reason = signal?.aborted ? 'aborted' : 'error'
    await session.finishTurn({ reason: error instanceof StoppedByHookError ? 'answer' : reason })
    throw error
  }
}

async function admit(
  { calls, prompts }: Conversation,
  input: Input,
  signal: AbortSignal | undefined,
): Promise<Input> {
  if (typeof input !== 'string' && !Array.isArray(input)) return input
  await calls.release()
  calls.stop = undefined
  return prompts.admit(typeof input === 'string' ? [user(input)] : input, signal)
}

/** Runs before each request to the model. */
function inputFilter(
  conversation: Conversation,
  own: CallModelInputFilter | undefined,
): CallModelInputFilter {
  const { session, calls, context } = conversation
  return async args => {
    await calls.release()
    if (calls.stop !== undefined) throw new StoppedByHookError(calls.stop)
    const notes = [...context.splice(0), ...session.takeContext()]
    const { input, instructions } = own ? await own(args) : args.modelData
    return {
      input: notes.length > 0 ? [...input, user(notes.join('\n\n'))] : input,
      instructions: [instructions, ...session.context].filter(Boolean).join('\n\n') || instructions,
    }
  }
}

function answerOf({ newItems }: Result): string {
  return extractAllTextOutput(newItems.filter(({ type }) => type === 'message_output_item').slice(-1))
}

/** The history is sent again only if neither the server nor one of the SDK's sessions keeps it. */
function continuation(result: Result, message: AgentInputItem, given: Options): [Input, Options] {
  const options = { ...given, context: result.runContext }
  if (options.previousResponseId)
    return [[message], { ...options, previousResponseId: result.lastResponseId }]
  return [options.session || options.conversationId ? [message] : [...result.history, message], options]
}
