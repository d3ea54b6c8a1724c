import {
  experimental_createSteering as createSteering,
  type LanguageModel,
  type ModelMessage,
  type PrepareStepFunction,
  type PrepareStepResult,
  type StepResult,
  type Tool,
  type ToolApprovalStatus,
  type ToolLoopAgentSettings,
  type ToolSet,
} from 'ai'
import { selects } from '../../chain/patterns.ts'
import { type Fields, isFields } from '../../events/data.ts'
import { problem } from '../../events/problem.ts'
import { NOWHERE } from '../../session/listeners.ts'
import type { Engine, Session } from '../../session/types.ts'
import type { Calls } from '../agents/calls.ts'
import { type AgentOptions, modelNamed } from '../agents/options.ts'
import { isUserMessage, type Prompts } from '../agents/prompts.ts'
import { type Offer, reportUnhooked } from '../agents/start.ts'
import { withStepHooks } from './step.ts'
import { type ApprovalPolicy, type ApprovalRequest, execute, modTool, ownApproval, toCall } from './tools.ts'

export type Settings = ToolLoopAgentSettings<never, ToolSet, Fields>
export type Prepared = Awaited<ReturnType<NonNullable<Settings['prepareCall']>>> &
  Pick<Settings, 'prepareStep' | 'stopWhen'>
export type Steering = ReturnType<typeof createSteering>
type StepOptions = Parameters<PrepareStepFunction<ToolSet, Fields>>[0]

/** What lasts from one call of the agent to the next. */
export interface Conversation {
  readonly engine: Engine
  readonly session: Session
  readonly options: AgentOptions<LanguageModel>
  readonly calls: Calls
  readonly prompts: Prompts
  /** What hooks gave the model since its last request. */
  readonly context: string[]
  /** How many requests the turn has made. One that waits for an approval spans several calls of the agent. */
  steps: number
  offer(): Promise<Offer>
}

/** One `generate` or `stream`, with the hooks in each of the SDK's places for them. */
export class Turn {
  readonly steering: Steering
  readonly #conversation: Conversation
  readonly #signal: AbortSignal | undefined
  /** Before its first request, the SDK runs only the calls that a person has approved. */
  #isResuming = true
  #hasBatch = false
  /** A turn that a dropped prompt never began has ended too. */
  #hasEnded = true
  /** What a Stop hook wants the model to read, until it has. */
  #continuation: ModelMessage | undefined

  constructor(conversation: Conversation, signal: AbortSignal | undefined, steering = createSteering()) {
    this.#conversation = conversation
    this.#signal = signal
    this.steering = steering
  }

  async prepare({ prompt, ...call }: Prepared): Promise<Prepared> {
    const { session, calls, prompts, options } = this.#conversation
    const history = typeof prompt === 'string' ? [userMessage([prompt])] : (prompt ?? call.messages ?? [])
    if (history.at(-1)?.role !== 'tool') {
      await calls.release()
      calls.stop = undefined
      this.#conversation.steps = 0
    }
    const messages = await prompts.admit(history, this.#signal)
    const policy = call.toolApproval as ApprovalPolicy | undefined
    return {
      ...call,
      messages: session.context.length > 0 ? afterSystem(messages, userMessage(session.context)) : messages,
      tools: this.#hookTools(call.tools ?? {}, await this.#conversation.offer()),
      toolApproval: options.approvals === 'host' ? policy : request => this.#approve(policy, request),
      prepareStep: step => this.#prepareStep(step, call.prepareStep),
      stopWhen: [call.stopWhen ?? [], () => this.#finishBatch()].flat(),
    }
  }

  async onStepEnd({ toolCalls, finishReason, text }: StepResult<ToolSet, Fields>): Promise<void> {
    this.#hasBatch = toolCalls.some(call => !call.providerExecuted)
    if (this.#hasBatch || finishReason === 'error') return
    await this.#finish(text)
    if (isUserMessage(this.#continuation)) void this.steering.steer(this.#continuation)
  }

  async onEnd({ stoppedBy, text }: { stoppedBy?: string; text: string }): Promise<void> {
    if (stoppedBy === 'stop-condition' && !this.#continuation) await this.#finish(text)
    if (!this.#continuation) return
    const message = "A Stop hook wanted more work, and the agent's `stopWhen` ended the turn."
    this.#conversation.engine.report(problem('continuation-lost', NOWHERE, message))
  }

  async fail(): Promise<void> {
    if (this.#hasEnded) return
    this.#hasEnded = true
    await this.#conversation.calls.release()
    await this.#conversation.session.finishTurn({ reason: this.#signal?.aborted ? 'aborted' : 'error' })
  }

  #hookTools(own: ToolSet, { added, removed }: Offer): ToolSet {
    const tools = { ...Object.fromEntries(added.map(info => [info.name, modTool(info)])), ...own }
    const kept = Object.entries(tools).filter(([name]) => !removed.includes(name))
    return Object.fromEntries(kept.map(([name, tool]) => [name, this.#hookTool(name, tool)]))
  }

  #hookTool(name: string, tool: Tool): Tool {
    const { engine, calls, context } = this.#conversation
    if (!tool.execute) {
      reportUnhooked(engine, name)
      return tool
    }
    return {
      ...tool,
      execute: async (given, options) => {
        const isApproved = this.#isResuming && this.#conversation.options.approvals !== 'host'
        const outcome = await calls.run(
          toCall(name, given, options.toolCallId, options.abortSignal),
          (input, { signal }) =>
            execute(tool, isFields(given) ? input : input.input, { ...options, abortSignal: signal }),
          () => isApproved,
        )
        context.push(...outcome.context)
        if (outcome.kind === 'result') return outcome.value
        throw outcome.kind === 'error' ? new Error(outcome.value) : outcome.value
      },
    }
  }

  /** The agent's own policy comes first, because starting the hooks can already run a mod's tool. */
  async #approve(policy: ApprovalPolicy | undefined, request: ApprovalRequest): Promise<ToolApprovalStatus> {
    const own = await ownApproval(policy, request)
    const type = typeof own === 'object' ? own.type : own
    const { toolName, toolCallId, input, providerExecuted } = request.toolCall
    const isHooked = !providerExecuted && request.tools?.[toolName]?.execute !== undefined
    if (this.#isResuming || !isHooked || type === 'denied' || type === 'user-approval') return own
    const reason = await this.#conversation.calls.question(toCall(toolName, input, toolCallId, this.#signal))
    return reason === undefined ? own : { type: 'user-approval', reason }
  }

  async #prepareStep(
    step: StepOptions,
    own: Settings['prepareStep'],
  ): Promise<PrepareStepResult<ToolSet, Fields>> {
    const { session, calls, context } = this.#conversation
    this.#isResuming = false
    this.#hasEnded = false
    await calls.release()
    const notes = [...context.splice(0), ...session.takeContext()]
    const messages = [...(await this.#admitSteered(step)), ...(notes.length > 0 ? [userMessage(notes)] : [])]
    const prepared = await own?.({ ...step, messages })
    return {
      ...prepared,
      messages: prepared?.messages ?? messages,
      model: this.#model(prepared?.model ?? step.model),
    }
  }

  /** What the app steers into a running turn is a prompt too. */
  async #admitSteered({
    messages,
    experimental_steeringMessages: all = [],
  }: StepOptions): Promise<ModelMessage[]> {
    const { prompts } = this.#conversation
    const steered = all.filter(message => message !== this.#continuation)
    this.#continuation = undefined
    for (const message of steered) await prompts.judge(message, this.#signal)
    return messages.flatMap(message =>
      steered.some(each => each === message) ? prompts.apply(message) : message,
    )
  }

  #model(model: LanguageModel): LanguageModel {
    const { engine, session, options, prompts } = this.#conversation
    const index = this.#conversation.steps++
    if (!engine.hooks.some(({ event }) => selects(event, 'turn.step'))) return model
    function modelFor(name: string): LanguageModel | undefined {
      const named = modelNamed(options, name)
      if (!named)
        engine.report(
          problem('model-not-switched', NOWHERE, `A hook on turn.step asked for the model ${name}.`),
        )
      return named
    }
    return withStepHooks(model, { session, turnId: prompts.turnId, index, modelFor })
  }

  /** True when the turn must end. */
  async #finishBatch(): Promise<boolean> {
    const { session, calls, context } = this.#conversation
    if (this.#hasBatch) {
      const batch = await session.finishToolBatch({ signal: this.#signal })
      context.push(...batch.context)
      calls.stop ??= batch.stop
    }
    return calls.stop !== undefined
  }

  async #finish(answer: string): Promise<void> {
    if (this.#hasEnded) return
    const { session, calls } = this.#conversation
    const { continueWith, stop } = await session.finishTurn({ answer, signal: this.#signal })
    calls.stop ??= stop
    this.#hasEnded = continueWith === undefined
    this.#continuation = continueWith === undefined ? undefined : userMessage([continueWith])
  }
}

function userMessage(texts: readonly string[]): ModelMessage {
  return { role: 'user', content: texts.join('\n\n') }
}

/** Some providers take system messages only at the start. */
function afterSystem(messages: readonly ModelMessage[], added: ModelMessage): ModelMessage[] {
  return messages.toSpliced(
    messages.findIndex(({ role }) => role !== 'system'),
    0,
    added,
  )
}
