import { anthropicModel } from '../../classic/anthropic-model.ts'
import { describeProblem, type Problem } from '../../events/problem.ts'
import type { Notice } from '../../session/host.ts'
import type { TurnOutcome } from '../../session/outcomes.ts'
import type { Engine, Session, Subagent } from '../../session/types.ts'
import type { Agent, Payload } from './agents/agent.ts'
import type { BridgeConfig } from './config.ts'
import { ToolCalls } from './tool-calls.ts'
import type { Request } from './wire.ts'

const SOURCES = ['startup', 'resume', 'clear', 'fork'] as const
const END_REASONS = ['clear', 'resume', 'logout', 'prompt_input_exit'] as const

/** Bounds what is remembered so as to show each problem once. */
const MOST_PROBLEMS = 200

/** A prompt that must not reach the model, or what the model should read beside it. */
export interface PromptVerdict {
  readonly drop?: string
  readonly context: readonly string[]
}

/** A session as seen from an agent that can only be answered between its steps. */
export class BridgedConversation {
  /** Set by `open`. */
  session!: Session
  tools!: ToolCalls
  readonly config: BridgeConfig
  readonly #agent: Agent
  readonly #subagents = new Map<string, Subagent>()
  readonly #mentioned = new Set<string>()
  readonly #messages: string[] = []
  readonly #context: string[] = []
  /** What Stop hooks have just sent the model back with. */
  #feedback: string | undefined

  constructor(agent: Agent, config: BridgeConfig) {
    this.#agent = agent
    this.config = config
  }

  async open(engine: Engine, e: Payload, { cwd, env }: Request): Promise<this> {
    const apiKey = env.ANTHROPIC_API_KEY
    this.session = await engine.startSession({
      id: e.session_id,
      cwd,
      env,
      source: SOURCES.find(source => source === e.source) ?? 'resume',
      permissionMode: e.permission_mode,
      modelName: e.model,
      host: {
        onNotice: notice => this.#notify(notice),
        ...(apiKey && { model: anthropicModel({ apiKey, baseURL: env.ANTHROPIC_BASE_URL }) }),
      },
    })
    this.tools = new ToolCalls(this.session, this.#agent)
    this.#context.push(...this.session.context)
    return this
  }

  /** What the start hooks gave the model, if no answer has carried it yet. */
  takeContext(): string[] {
    return this.#context.splice(0)
  }

  /** What the person has not been shown yet. */
  takeMessages(): string[] {
    return this.#messages.splice(0)
  }

  mention(problems: readonly Problem[]): void {
    for (const line of problems.map(describeProblem)) {
      if (this.#mentioned.has(line) || this.#mentioned.size === MOST_PROBLEMS) continue
      this.#mentioned.add(line)
      this.#messages.push(`hookchain: ${line}`)
    }
  }

  /** Neither agent lets a hook replace a prompt. An addition becomes context, and any other change refuses it. */
  async submitPrompt(prompt: string, signal: AbortSignal): Promise<PromptVerdict> {
    // Gemini CLI submits a Stop hook's feedback as a prompt. A new turn would reset the count that ends a loop.
    const isFeedback = prompt === this.#feedback
    this.#feedback = undefined
    if (isFeedback) return { context: [] }

    this.tools.resume()
    const outcome = await this.session.submitPrompt({ text: prompt, signal })
    if (outcome.drop !== undefined) return { drop: outcome.drop || 'A hook refused the prompt.', context: [] }
    const { text, context } = outcome
    const at = text.indexOf(prompt)
    if (at < 0) {
      await this.session.finishTurn({ reason: 'aborted' })
      const drop = `A hook rewrote the prompt, which ${this.#agent.title} does not allow. Send this instead:\n${text}`
      return { drop, context: [] }
    }
    const added = [text.slice(0, at), text.slice(at + prompt.length)].map(part => part.trim()).filter(Boolean)
    return { context: [...this.takeContext(), ...added, ...context] }
  }

  async finishTurn(answer: string, signal: AbortSignal): Promise<TurnOutcome> {
    await this.tools.cancelAll(undefined)
    const outcome = await this.session.finishTurn({ answer, signal })
    this.#feedback = outcome.continueWith
    if (outcome.text && outcome.text !== answer) this.#messages.push(outcome.text)
    return outcome
  }

  async interrupt(): Promise<void> {
    await this.tools.cancelAll(undefined)
    await this.session.finishTurn({ reason: 'aborted' })
  }

  /** Resolves to what the subagent's model should read. */
  async startSubagent(id: string, type: string, signal: AbortSignal): Promise<readonly string[]> {
    if (this.#subagents.has(id)) return []
    const subagent = await this.session.startSubagent({ id, type, signal })
    this.#subagents.set(id, subagent)
    return subagent.context
  }

  /** A subagent that is given more work stops again without having started again. */
  async finishSubagent(id: string, type: string, answer: string, signal: AbortSignal): Promise<TurnOutcome> {
    await this.tools.cancelAll(id)
    const subagent = this.#subagents.get(id) ?? (await this.session.startSubagent({ id, type, signal }))
    this.#subagents.set(id, subagent)
    const outcome = await subagent.finish({ answer, signal })
    if (outcome.continueWith === undefined) this.#subagents.delete(id)
    return outcome
  }

  async end(reason: string | undefined): Promise<void> {
    await this.tools.cancelAll(undefined)
    await this.session.end(END_REASONS.find(known => known === reason) ?? 'other')
  }

  #notify({ kind, plugin, text }: Notice): void {
    // A status line is redrawn all the time, and there is nowhere to draw it.
    if (text && kind !== 'status') this.#messages.push(`${plugin}: ${text}`)
  }
}
