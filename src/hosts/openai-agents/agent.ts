import {
  type AgentInputItem,
  type Model,
  type NonStreamRunOptions,
  Runner,
  type RunResult,
  type RunState,
  type RunStreamEvent,
  type StreamedRunResult,
} from '@openai/agents'
import type { HookStream } from '../../events/types/events.ts'
import { toHookStream } from '../../mods/stream.ts'
import type { Engine, Session } from '../../session/types.ts'
import { Calls } from '../agents/calls.ts'
import { modelNamed } from '../agents/options.ts'
import { Prompts } from '../agents/prompts.ts'
import { offerOf, startAgentSession } from '../agents/start.ts'
import type { AnyAgent, Conversation, HookAgentOptions } from './conversation.ts'
import { copier } from './copy.ts'
import { LOCAL_TOOLS } from './local-tools.ts'
import { hooksModel } from './model.ts'
import { type Input, type Options, takeTurn } from './turn.ts'

export type { HookAgentOptions }

type RunInput<Context, Own extends AnyAgent> = string | AgentInputItem[] | RunState<Context, Own>
type RunOptions<Context, Own extends AnyAgent> = Omit<NonStreamRunOptions<Context, Own>, 'stream'>

/** One conversation with an agent. */
export interface HookedAgent<Own extends AnyAgent> {
  /** End it when the conversation is over. */
  readonly session: Session
  /** The hooked copy of the agent, for `RunState.fromString`. */
  readonly agent: Own
  /** The reason, if a hook ended the latest turn. */
  readonly stop: string | undefined
  /** The SDK's `run`. If a Stop hook sends the model back, the result is that of the last run. */
  run<Context = undefined>(
    input: RunInput<Context, Own>,
    options?: RunOptions<Context, Own>,
  ): Promise<RunResult<Context, Own>>
  /** The same, with the events of every run. Its `result` settles once they have all been read. */
  stream<Context = undefined>(
    input: RunInput<Context, Own>,
    options?: RunOptions<Context, Own>,
  ): HookStream<RunStreamEvent, StreamedRunResult<Context, Own>>
  /** Another agent's copy whose tools pass this session's hooks, as one used through `asTool` needs. */
  hook<Other extends AnyAgent>(agent: Other): Other
}

/** Starts a session, and gives the means to run `agent` and its handoffs inside it. They are left as they are. */
export async function hookAgent<Own extends AnyAgent>(
  engine: Engine,
  agent: Own,
  options: HookAgentOptions,
): Promise<HookedAgent<Own>> {
  const conversation = await startConversation(engine, agent, options)
  const { runner, session, calls } = conversation
  const hook = copier(conversation)

  // biome-ignore lint/correctness/useYield: a run that does not stream has no events
  async function* whole(
    current: AnyAgent,
    input: Input,
    own: Options,
  ): AsyncGenerator<never, RunResult<unknown, AnyAgent>> {
    return runner.run(current, input, own)
  }

  async function* streamed(
    current: AnyAgent,
    input: Input,
    own: Options,
  ): AsyncGenerator<RunStreamEvent, StreamedRunResult<unknown, AnyAgent>> {
    const result = await runner.run(current, input, { ...own, stream: true })
    yield* result
    await result.completed
    return result
  }

  /** A state that was restored for the bare agent would run its tools with no hook. */
  function checked(input: Input): Input {
    const current = typeof input === 'object' && !Array.isArray(input) ? input._currentAgent : undefined
    if (!current || hook(current) === current) return input
    throw new TypeError(
      'This state is not of a hooked agent. Restore it with RunState.fromString(hooked.agent, text).',
    )
  }

  const hooked = {
    session,
    agent: hook(agent),
    get stop(): string | undefined {
      return calls.stop
    },
    run: async (input: Input, own: Options = {}) =>
      (await takeTurn(conversation, whole, hook(agent), checked(input), own).next()).value,
    stream: (input: Input, own: Options = {}) =>
      toHookStream(takeTurn(conversation, streamed, hook(agent), checked(input), own)),
    hook,
  }
  // The adapter treats every agent alike, and the caller gets its own types back.
  return hooked as unknown as HookedAgent<Own>
}

async function startConversation(
  engine: Engine,
  agent: AnyAgent,
  options: HookAgentOptions,
): Promise<Conversation> {
  const { runner = new Runner(), ...rest } = options
  const { toolTable = {} } = options
  const own = agent.model || runner.config.model

  async function choose(name: string | undefined): Promise<Model> {
    const model = modelNamed(options, name) ?? own
    return typeof model === 'object' ? model : runner.config.modelProvider.getModel(model)
  }

  const tools = agent.tools.map(tool => ({
    name: tool.name,
    description: 'description' in tool ? tool.description : '',
  }))
  const modelName = typeof own === 'string' ? own : undefined
  const session = await startAgentSession(
    engine,
    { modelName, ...rest },
    { model: hooksModel(choose), tools },
  )
  return {
    engine,
    session,
    options,
    runner,
    calls: new Calls(session, { ...toolTable, ...LOCAL_TOOLS }),
    prompts: new Prompts(session, 'input_text', options),
    context: [],
    signal: undefined,
    offer: () => offerOf(session, tools, toolTable),
  }
}
