import {
  type Agent,
  type AgentCallParameters,
  type LanguageModel,
  type Output,
  ToolLoopAgent,
  type ToolSet,
} from 'ai'
import type { Fields } from '../../events/data.ts'
import type { Engine, Session } from '../../session/types.ts'
import { Calls } from '../agents/calls.ts'
import { type AgentOptions, modelNamed } from '../agents/options.ts'
import { Prompts } from '../agents/prompts.ts'
import { offerOf, startAgentSession } from '../agents/start.ts'
import { hooksModel } from './model.ts'
import { type Conversation, type Prepared, type Settings, type Steering, Turn } from './turn.ts'

export type HookAgentOptions = AgentOptions<LanguageModel>

/** One conversation with an agent. It goes wherever the SDK takes an `Agent`. */
export interface HookedAgent<
  CallOptions,
  Tools extends ToolSet,
  Context extends Record<string, unknown>,
  Result extends Output.Output,
> extends Agent<CallOptions, Tools, Context, Result> {
  /** End it when the conversation is over. */
  readonly session: Session
  /** The reason, if a hook ended the latest turn. */
  readonly stop: string | undefined
}

type Call = AgentCallParameters<never, ToolSet, Fields> & { experimental_steering?: Steering }

/** Starts a session, and gives an agent that runs inside it. `agent` itself is left as it is. */
export async function hookAgent<
  CallOptions,
  Tools extends ToolSet,
  Context extends Record<string, unknown>,
  Result extends Output.Output,
>(
  engine: Engine,
  agent: ToolLoopAgent<CallOptions, Tools, Context, Result>,
  options: HookAgentOptions,
): Promise<HookedAgent<CallOptions, Tools, Context, Result>> {
  // The adapter treats every agent alike, and the caller gets its own types back.
  const settings = agent.settings as unknown as Settings
  const conversation = await startConversation(engine, settings, options)

  function begin(
    call: Call,
    onError?: Settings['onError'],
  ): [ToolLoopAgent<never, ToolSet, Fields>, Call, Turn] {
    const turn = new Turn(conversation, call.abortSignal, call.experimental_steering)
    return [
      new ToolLoopAgent<never, ToolSet, Fields, never>(
        withHooks({ ...settings, onError: settings.onError ?? onError }, turn),
      ),
      { ...call, experimental_steering: turn.steering },
      turn,
    ]
  }

  const hooked: HookedAgent<never, ToolSet, Fields, never> = {
    version: agent.version,
    id: agent.id,
    tools: agent.tools,
    session: conversation.session,
    get stop(): string | undefined {
      return conversation.calls.stop
    },
    async generate(given) {
      const [inner, call, turn] = begin(given)
      return inner.generate(call).catch(async error => {
        await turn.fail()
        throw error
      })
    },
    stream(given) {
      // This is what the SDK does with a stream's error when nobody listens, and the adapter always does.
      const [inner, call] = begin(given, ({ error }) => console.error(error))
      return inner.stream(call)
    },
  }
  return hooked as unknown as HookedAgent<CallOptions, Tools, Context, Result>
}

async function startConversation(
  engine: Engine,
  settings: Settings,
  options: HookAgentOptions,
): Promise<Conversation> {
  const { toolTable = {} } = options
  const tools = Object.entries(settings.tools ?? {}).map(([name, { description }]) => ({
    name,
    description: typeof description === 'string' ? description : '',
  }))
  const modelName = typeof settings.model === 'string' ? settings.model : settings.model.modelId
  const model = hooksModel(name => modelNamed(options, name) ?? settings.model)
  const session = await startAgentSession(engine, { modelName, ...options }, { model, tools })
  return {
    engine,
    session,
    options,
    calls: new Calls(session, toolTable),
    prompts: new Prompts(session, 'text', options),
    context: [],
    steps: 0,
    offer: () => offerOf(session, tools, toolTable),
  }
}

function withHooks(settings: Settings, turn: Turn): Settings {
  const {
    prepareCall,
    onAbort,
    onError,
    onStepFinish,
    onStepEnd = onStepFinish,
    onFinish,
    onEnd = onFinish,
  } = settings
  return {
    ...settings,
    prepareCall: async call => turn.prepare(((await prepareCall?.(call)) ?? call) as Prepared),
    onStepEnd: step => both(turn.onStepEnd(step), () => onStepEnd?.(step)),
    onEnd: end => both(turn.onEnd(end), () => onEnd?.(end)),
    onAbort: abort => both(turn.fail(), () => onAbort?.(abort)),
    onError: failure => both(turn.fail(), () => onError?.(failure)),
  }
}

/** The SDK ignores a callback's failure, and neither of these may cost the other its turn. */
function both(ours: Promise<void>, theirs: () => unknown): Promise<void> {
  return ours.finally(theirs)
}
