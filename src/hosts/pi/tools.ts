import { type Fields, messageOf } from '../../events/data.ts'
import type { Session } from '../../session/types.ts'
import { beginHostTool, type HeldHostTool, type HostOutcome, refusal, toHostOutcome } from '../tools/hold.ts'
import type { ToolTable } from '../tools/mapping.ts'
import type { AnswerTo, TextPart, ToolEvent, ToolResult } from './api.ts'
import { textIn } from './model.ts'
import type { Screen } from './screen.ts'

/** pi's tool calls. Each one's chain is held from `tool_call` to `tool_result`. */
export class Tools {
  /** Why a hook wants the turn to end. No tool runs while it is set. */
  stop: string | undefined
  /** The tools that mods serve. Their calls meet the hooks in `serve`. */
  readonly served = new Set<string>()
  readonly #session: Session
  readonly #table: ToolTable
  readonly #screen: Screen
  readonly #held = new Map<string, HeldHostTool>()

  constructor(session: Session, table: ToolTable, screen: Screen) {
    this.#session = session
    this.#table = table
    this.#screen = screen
  }

  async before(
    { toolName: tool, toolCallId: id, input }: ToolEvent,
    signal: AbortSignal | undefined,
  ): AnswerTo<'tool_call'> {
    if (this.stop !== undefined) return this.#block(refusal(`The turn is ending: ${this.stop}`))
    if (this.served.has(tool)) return undefined
    const held = await beginHostTool(this.#session, this.#table, { tool, input: { ...input }, id, signal })
    if (!('finish' in held)) return this.#block(held)
    this.#held.set(id, held)

    const objection = held.ask && (await this.#ask(held.ask, { tool, input: held.input }, signal))
    if (objection) return this.#block(await held.cancel(objection))
    for (const key of Object.keys(input)) delete input[key]
    Object.assign(input, held.input)
    return undefined
  }

  async after(event: ToolEvent & ToolResult): AnswerTo<'tool_result'> {
    const held = this.#take(event.toolCallId)
    if (!held) return undefined
    const text = textIn(event.content)
    // pi would only log a throw, and show the model what the hooks have not seen.
    const outcome = await held
      .finish(text, event.isError)
      .catch(error => refusal(`The result was withheld. ${messageOf(error)}`))
    const replacement = this.#toResult(outcome)
    if (outcome.text !== text || outcome.isRefused) return replacement
    const content = [...event.content, ...outcome.context.map(toPart)]
    return { content, structuredContent: event.structuredContent, isError: outcome.isError }
  }

  /** For a call that ended without a result, because it was aborted or another extension blocked it. */
  async release(id: string): Promise<void> {
    await this.#take(id)
      ?.cancel('pi did not run the call.')
      .catch(() => {})
  }

  async serve(tool: string, id: string, input: Fields, signal: AbortSignal | undefined): Promise<ToolResult> {
    return this.#toResult(toHostOutcome(tool, await this.#session.callTool({ tool, input, id, signal })))
  }

  /** Resolves to the reason why the call may not run, if it may not. */
  async #ask(
    text: string,
    call: { tool: string; input: Fields },
    signal: AbortSignal | undefined,
  ): Promise<string | undefined> {
    if (!this.#screen.canAsk) return `The call needs approval, and there is nobody to ask: ${text}`
    const isApproved = await this.#screen.ask({ kind: 'permission', text, call }, signal)
    return isApproved === true ? undefined : `The call was not approved: ${text}`
  }

  #take(id: string): HeldHostTool | undefined {
    const held = this.#held.get(id)
    this.#held.delete(id)
    return held
  }

  #block(outcome: HostOutcome): { block: true; reason: string } {
    return { block: true, reason: textIn(this.#toResult(outcome).content) }
  }

  /** It has no details, since those of a tool repeat its output. */
  #toResult({ text, context, isError, stop }: HostOutcome): ToolResult {
    this.stop ??= stop
    return { content: [text, ...context].map(toPart), details: {}, isError }
  }
}

function toPart(text: string): TextPart {
  return { type: 'text', text }
}
