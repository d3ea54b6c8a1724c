import type { ToolInfo } from '../../session/host.ts'
import type { Engine, Session } from '../../session/types.ts'
import { offerOf } from '../agents/start.ts'
import type { ToolTable } from '../tools/mapping.ts'
import type { AnswerTo, Boundary, CustomMessage, EventOf, PiApi, PiContext } from './api.ts'
import { beginCompaction, type HeldCompaction } from './compaction.ts'
import { textIn } from './model.ts'
import type { Screen } from './screen.ts'
import { Tools } from './tools.ts'

export interface Parts {
  readonly pi: PiApi
  readonly engine: Engine
  readonly session: Session
  readonly screen: Screen
  readonly table: ToolTable
  /** pi's own, as they were when the session started. */
  readonly ownTools: readonly ToolInfo[]
}

/** One of pi's sessions, from its prompts to its compactions. */
export class Conversation {
  readonly parts: Parts
  readonly tools: Tools
  readonly #commands = new Set<string>()
  #answer = ''
  #hasTurnEnded = false
  #compaction: HeldCompaction | undefined

  constructor(parts: Parts) {
    this.parts = parts
    this.tools = new Tools(parts.session, parts.table, parts.screen)
  }

  /** Offers the tools and commands that mods have registered since the last time. */
  async offer(): Promise<void> {
    const { pi, session, table, ownTools } = this.parts
    const { added, removed } = await offerOf(session, ownTools, table)
    for (const { name, description, inputSchema: parameters = {} } of added) {
      if (this.tools.served.has(name)) continue
      this.tools.served.add(name)
      pi.registerTool({
        name,
        label: name,
        description,
        parameters,
        execute: (id, input, signal) => this.tools.serve(name, id, input, signal),
      })
    }
    if (removed.length > 0) pi.setActiveTools(pi.getActiveTools().filter(name => !removed.includes(name)))
    for (const { name, description } of await session.listCommands()) {
      if (this.#commands.has(name)) continue
      this.#commands.add(name)
      pi.registerCommand(name, { description, handler: args => this.#runCommand(name, args) })
    }
  }

  /** Leaves texts for the model to read with the next prompt, or sooner. */
  tell(texts: readonly string[], deliverAs: 'steer' | 'followUp' | 'nextTurn' = 'nextTurn'): void {
    if (texts.length > 0) this.parts.pi.sendMessage(toMessage(texts), { deliverAs })
  }

  async prompt({ text, streamingBehavior }: EventOf<'input'>): AnswerTo<'input'> {
    const { pi, session, screen } = this.parts
    const title = session.title
    const outcome = await session.submitPrompt(text)
    if (outcome.drop !== undefined) {
      screen.show(`A hook dropped the prompt: ${outcome.drop}`, 'warning')
      return { action: 'handled' }
    }
    if (session.title && session.title !== title) pi.setSessionName(session.title)
    this.tell(outcome.context, streamingBehavior)
    await this.offer()
    return outcome.text === text ? undefined : { action: 'transform', text: outcome.text }
  }

  /** pi calls one request and its tool calls a turn. */
  async afterRequest(event: EventOf<'turn_end'>, context: PiContext): AnswerTo<'turn_end'> {
    this.#answer = textIn(event.message.content)
    this.#hasTurnEnded = false
    if (event.toolResults.length === 0 || context.signal?.aborted) return undefined
    const batch = await this.parts.session.finishToolBatch({ signal: context.signal })
    this.tools.stop ??= batch.stop
    if (this.tools.stop !== undefined) context.abort()
    return batch.context.length > 0 ? withEntry(event, batch.context) : undefined
  }

  async beforeSettling(
    event: EventOf<'agent_before_settle'>,
    { signal }: PiContext,
  ): AnswerTo<'agent_before_settle'> {
    if (event.outcome !== 'completed' || event.continue) return undefined
    const { continueWith, text, stop } = await this.parts.session.finishTurn({ answer: this.#answer, signal })
    if (continueWith !== undefined) return { ...withEntry(event, [continueWith], true), continue: true }
    this.#hasTurnEnded = true
    this.tools.stop ??= stop
    if (text !== this.#answer) this.parts.screen.show(text)
    return undefined
  }

  async settled({ aborted }: EventOf<'agent_settled'>): Promise<void> {
    const { session, screen } = this.parts
    const { stop } = this.tools
    this.tools.stop = undefined
    if (stop !== undefined) screen.show(`A hook ended the turn: ${stop}`, 'warning')
    const cause = aborted ? 'aborted' : 'error'
    if (!this.#hasTurnEnded) await session.finishTurn({ reason: stop === undefined ? cause : 'answer' })
    await this.offer()
  }

  async beforeCompacting({
    reason,
    customInstructions: instructions,
    signal,
  }: EventOf<'session_before_compact'>): AnswerTo<'session_before_compact'> {
    const trigger = reason === 'manual' ? reason : 'auto'
    const begun = await beginCompaction(this.parts.session, { trigger, instructions, signal })
    if (typeof begun !== 'string') {
      this.#compaction = begun
      return undefined
    }
    this.parts.screen.show(`A hook skipped the compaction: ${begun}`, 'warning')
    return { cancel: true }
  }

  /** Without a summary, the compaction failed. */
  async compacted(summary?: string): Promise<void> {
    const held = this.#compaction
    this.#compaction = undefined
    if (summary === undefined) held?.cancel()
    else this.tell((await held?.finish(summary))?.context ?? [], 'steer')
  }

  async #runCommand(name: string, args: string): Promise<void> {
    const { text, context = [], exitCode } = await this.parts.session.runCommand(name, args)
    if (text) this.parts.screen.show(text, exitCode ? 'error' : 'info')
    this.tell(context)
    await this.offer()
  }
}

export function toMessage(texts: readonly string[], display = false): CustomMessage {
  return { customType: 'hookchain', content: texts.join('\n\n'), display }
}

/** An answer replaces the entries that other extensions proposed, so it repeats them. */
function withEntry({ entries }: Boundary, texts: readonly string[], display = false): Boundary {
  return { entries: [...entries, { type: 'custom_message', ...toMessage(texts, display) }] }
}
