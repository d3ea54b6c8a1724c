import { randomUUID } from 'node:crypto'
import { type Fields, isFields } from '../../events/data.ts'
import type { PromptOutcome } from '../../session/outcomes.ts'
import type { Session } from '../../session/types.ts'
import type { AgentOptions } from './options.ts'
import { StoppedByHookError } from './stopped.ts'

interface UserMessage {
  readonly role: 'user'
  readonly content: string | readonly Fields[]
}

type Verdict =
  | { readonly drop: string }
  | { readonly drop?: undefined; readonly text: string; readonly context: readonly string[] }

/** The user's messages of one conversation, on their way to the model. */
export class Prompts {
  /** The turn that the latest prompt started. Until there is one, as in a resumed session, any id will do. */
  turnId: string = randomUUID()
  readonly #session: Session
  /** The SDK's name for a text part. */
  readonly #type: string
  /** An app sends its history again as it was typed, so what the hooks removed must be removed each time. */
  readonly #judged = new Map<string, Verdict>()
  #isPastTrusted: boolean

  constructor(session: Session, type: string, { history }: AgentOptions<unknown>) {
    this.#session = session
    this.#type = type
    this.#isPastTrusted = history === 'trust'
  }

  /** Passes the latest prompts in `history` through the hooks, and gives all of it as they left it. */
  async admit<Item>(history: readonly Item[], signal: AbortSignal | undefined): Promise<Item[]> {
    const last = history.findLastIndex(isUserMessage)
    const first = history.findLastIndex((item, index) => index < last && !isUserMessage(item)) + 1
    if (!this.#isPastTrusted) await this.#screen(history.slice(0, first), signal)
    for (let index = first; index <= last; index++) {
      const message = history[index] as UserMessage
      // A message that ends the history is a new prompt, even if it repeats an old one.
      if (index < history.length - 1 && this.#judged.has(this.#textOf(message))) continue
      await this.judge(message, signal)
    }
    const { drop } = (last >= 0 && this.#judged.get(this.#textOf(history[last] as UserMessage))) || {}
    if (drop !== undefined) throw new StoppedByHookError(drop)
    return history.flatMap(item => this.apply(item))
  }

  async judge(
    message: { content: string | readonly object[] },
    signal?: AbortSignal,
  ): Promise<PromptOutcome> {
    const text = this.#textOf(message)
    const outcome = await this.#session.submitPrompt({ text, signal })
    this.#judged.set(text, outcome)
    this.turnId = outcome.turnId ?? this.turnId
    return outcome
  }

  /** The item as the hooks left it, or nothing if they dropped it. */
  apply<Item>(item: Item): Item[] {
    if (!isUserMessage(item)) return [item]
    const text = this.#textOf(item)
    const outcome = this.#judged.get(text)
    if (outcome?.drop !== undefined) return []
    if (!outcome || (outcome.text === text && outcome.context.length === 0)) return [item]
    const texts = [outcome.text, ...outcome.context].filter(Boolean)
    const attachments = partsOf(item.content).filter(({ type }) => type !== this.#type)
    return [{ ...item, content: [...texts.map(each => ({ type: this.#type, text: each })), ...attachments] }]
  }

  /**
   * What another session kept from the model, as in a stateless server, must not reach it now. These prompts
   * start no turn, and what hooks would add to them is left out, since they may hold it already.
   */
  async #screen(past: readonly unknown[], signal: AbortSignal | undefined): Promise<void> {
    for (const typed of new Set(past.filter(isUserMessage).map(message => this.#textOf(message)))) {
      const input = { text: typed, wait: false, origin: { kind: 'composer' } } as const
      const { drop, text } = await this.#session.dispatch('prompt.submit', input, { signal })
      if (typeof drop === 'string') this.#judged.set(typed, { drop })
      else if (typeof text === 'string' && !text.includes(typed))
        this.#judged.set(typed, { text, context: [] })
    }
    this.#isPastTrusted = true
  }

  #textOf({ content }: { content: string | readonly object[] }): string {
    if (typeof content === 'string') return content
    return partsOf(content)
      .flatMap(({ type, text }) => (type === this.#type ? [text] : []))
      .join('\n')
  }
}

export function isUserMessage(item: unknown): item is UserMessage {
  return isFields(item) && item.role === 'user'
}

function partsOf(content: string | readonly unknown[]): Fields[] {
  return typeof content === 'string' ? [] : content.filter(isFields)
}
