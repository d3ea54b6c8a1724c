// `session.beginTool` for a call in a host's own terms, however many calls the hooks see in it.
import { type Fields, messageOf } from '../../events/data.ts'
import type { HeldTool, ToolOutcome } from '../../session/outcomes.ts'
import { textOf } from '../../session/text.ts'
import type { Session, ToolCall } from '../../session/types.ts'
import type { Call, ToolTable } from './mapping.ts'
import { toHookResult, toHostText } from './results.ts'
import { type Translation, translateCall } from './translate.ts'

/** What the model should read in place of, or as, a tool's result. */
export interface HostOutcome {
  /** The result, or with `isRefused` the reason why there is none. */
  readonly text: string
  readonly isRefused: boolean
  readonly isError: boolean
  readonly context: readonly string[]
  /** Why the turn must end, if it must. */
  readonly stop: string | undefined
}

/** A call that the hooks let through. Their chains wait until `finish` or `cancel`. */
export interface HeldHostTool {
  /** What the host must run: its very own object, unless a hook rewrote it. */
  readonly input: Fields
  /** The calls that will be made, as the hooks left them. */
  readonly calls: readonly Call[]
  /** Set when a person must approve the call first, to the question. */
  readonly ask: string | undefined
  /** The outcome's `text` equals the one given unless a hook changed it. */
  finish(text: string, isError?: boolean): Promise<HostOutcome>
  cancel(reason: string): Promise<HostOutcome>
}

export interface HostCall extends ToolCall {
  /** What relative paths start from. Default: the session's folder. */
  readonly cwd?: string | undefined
}

interface Part {
  readonly tool: string
  readonly held: HeldTool
}

export const DEFERRED = 'A hook put this call off, and this host cannot resume a call later.'

/** Test the answer with `'finish' in answer`. If the hooks hold back any part of the call, none of it runs. */
export async function beginHostTool(
  session: Session,
  table: ToolTable,
  call: HostCall,
): Promise<HostOutcome | HeldHostTool> {
  const parts: Part[] = []
  try {
    const translation = translateCall(table, call, call.cwd ?? session.cwd)
    for (const [index, { tool, input }] of translation.calls.entries()) {
      const id = call.id && index > 0 ? `${call.id}-${index + 1}` : call.id
      const { agentId, ask, signal } = call
      const answer = await session.beginTool({ tool, input, id, agentId, ask, signal })
      if (!('finish' in answer)) return await holdBack(parts, translation, toHostOutcome(tool, answer))
      parts.push({ tool, held: answer })
    }
    return hold(parts, translation.toHostInput(parts.map(({ held }) => held.input)))
  } catch (error) {
    call.signal?.throwIfAborted()
    return cancel(parts, `hookchain refused the call. ${messageOf(error)}`)
  }
}

export function toHostOutcome(tool: string, outcome: ToolOutcome): HostOutcome {
  const refusal = outcome.defer ? DEFERRED : outcome.deny
  return {
    text: refusal ?? blocksOf(outcome) ?? toHostText(tool, outcome.result),
    isRefused: refusal !== undefined,
    isError: refusal !== undefined || outcome.isError === true,
    context: outcome.context ?? [],
    stop: outcome.stop,
  }
}

/** The text that a hook on `tool.run` wants read in place of the result. */
export function blocksOf(outcome: ToolOutcome): string | undefined {
  return 'content' in outcome && outcome.content ? textOf(outcome.content) : undefined
}

export function refusal(text: string): HostOutcome {
  return { text, isRefused: true, isError: true, context: [], stop: undefined }
}

function hold(parts: readonly Part[], input: Fields): HeldHostTool {
  return {
    input,
    calls: parts.map(({ tool, held }) => ({ tool, input: held.input })),
    ask: [...new Set(parts.flatMap(({ held }) => held.ask ?? []))].join('\n') || undefined,
    finish: (text, isError = false) => finish(parts, text, isError),
    cancel: reason => cancel(parts, reason),
  }
}

/** The parts share one result, so each gets it as the one before left it. */
async function finish(parts: readonly Part[], text: string, isError: boolean): Promise<HostOutcome> {
  const outcomes: HostOutcome[] = []
  for (const { tool, held } of parts) {
    const latest = outcomes.findLast(({ isRefused }) => !isRefused)?.text ?? text
    const settling = isError
      ? held.fail(latest)
      : held.finish(toHookResult({ tool, input: held.input }, latest))
    outcomes.push(toHostOutcome(tool, await settling))
  }
  return merge(outcomes.find(({ isRefused }) => isRefused) ?? outcomes.at(-1) ?? refusal(text), outcomes)
}

async function holdBack(
  parts: readonly Part[],
  { calls }: Translation,
  outcome: HostOutcome,
): Promise<HostOutcome> {
  if (calls.length === 1) return outcome
  const { file_path, url } = calls[parts.length]?.input ?? {}
  const verb = outcome.isRefused ? 'refused' : 'answered'
  const text = `${outcome.text}\nA hook ${verb} the part for ${file_path ?? url}, so none of this call was run.`
  return merge(refusal(text), [await cancel(parts, text), outcome])
}

async function cancel(parts: readonly Part[], reason: string): Promise<HostOutcome> {
  const outcomes = await Promise.all(
    parts.map(async ({ tool, held }) => toHostOutcome(tool, await held.cancel(reason))),
  )
  return merge(outcomes.find(({ isRefused }) => isRefused) ?? refusal(reason), outcomes)
}

function merge(main: HostOutcome, all: readonly HostOutcome[]): HostOutcome {
  const context = [...new Set(all.flatMap(each => each.context))]
  return { ...main, context, stop: all.find(({ stop }) => stop !== undefined)?.stop }
}
