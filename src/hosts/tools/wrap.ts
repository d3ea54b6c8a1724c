// `session.callTool` for a call in a host's own terms, where the host lets its tool be wrapped.
import { type Fields, messageOf } from '../../events/data.ts'
import type { ToolOutcome } from '../../session/outcomes.ts'
import type { RunTool, Session, ToolCall } from '../../session/types.ts'
import { blocksOf, DEFERRED } from './hold.ts'
import type { Call, ToolTable } from './mapping.ts'
import { toHookResult, toHostText } from './results.ts'
import { type Translation, translateCall } from './translate.ts'

/** What the model should read. Unless a hook changed it, `value` is the very thing that the tool returned or threw. */
export type WrappedOutcome = {
  readonly context: readonly string[]
  readonly stop: string | undefined
} & (
  | { readonly kind: 'result' | 'thrown'; readonly value: unknown }
  /** A refusal, or an error in a hook's words. */
  | { readonly kind: 'error'; readonly value: string }
)

interface Plan {
  readonly session: Session
  readonly call: ToolCall
  readonly translation: Translation
  readonly isMapped: boolean
  readonly run: RunTool | undefined
}

/** A tool that a mod serves needs no `run`. */
export async function wrapHostTool(
  session: Session,
  table: ToolTable,
  call: ToolCall,
  run?: RunTool,
): Promise<WrappedOutcome> {
  try {
    const translation = translateCall(table, call, session.cwd)
    const isMapped = Object.hasOwn(table, call.tool)
    return await pass({ session, call, translation, isMapped, run }, translation.calls[0], [], call.signal)
  } catch (error) {
    call.signal?.throwIfAborted()
    return refused(`hookchain could not complete the call. ${messageOf(error)}`)
  }
}

export function refused(reason: string): WrappedOutcome {
  return { kind: 'error', value: reason, context: [], stop: undefined }
}

/** The parts of a call nest, so the tool runs only when every one has reached the bottom of its chain. */
async function pass(
  plan: Plan,
  { tool, input }: Call,
  earlier: readonly Fields[],
  signal: AbortSignal | undefined,
): Promise<WrappedOutcome> {
  const { session, call, translation, isMapped, run } = plan
  const nextPart = translation.calls[earlier.length + 1]
  let beneath: WrappedOutcome | undefined

  const bottom: RunTool = async (final, context) => {
    const inputs = [...earlier, final]
    beneath = nextPart
      ? await pass(plan, nextPart, inputs, context.signal)
      : await attempt(plan, inputs, context)
    const { kind, value } = beneath
    if (kind !== 'result') throw value
    return isMapped && typeof value === 'string' ? toHookResult({ tool, input: final }, value) : value
  }
  const id = call.id && earlier.length > 0 ? `${call.id}-${earlier.length + 1}` : call.id
  const outcome = await session.callTool({ ...call, tool, input, id, signal }, run && bottom)

  const context = [...(beneath?.context ?? []), ...(outcome.context ?? [])]
  const stop = outcome.stop ?? beneath?.stop
  return { ...read(outcome, beneath, isMapped ? tool : undefined), context, stop }
}

async function attempt(
  { translation, run }: Plan,
  inputs: readonly Fields[],
  context: { signal: AbortSignal },
): Promise<WrappedOutcome> {
  let input: Fields | undefined
  try {
    input = translation.toHostInput(inputs)
    return { kind: 'result', value: await run?.(input, context), context: [], stop: undefined }
  } catch (error) {
    return input ? { kind: 'thrown', value: error, context: [], stop: undefined } : refused(messageOf(error))
  }
}

function read(outcome: ToolOutcome, beneath: WrappedOutcome | undefined, mappedTo = ''): WrappedOutcome {
  const refusal = outcome.defer ? DEFERRED : outcome.deny
  if (refusal !== undefined) return refused(refusal)
  const result = blocksOf(outcome) ?? outcome.result
  if (outcome.isError) {
    const isUnchanged = beneath && beneath.kind !== 'result' && messageOf(beneath.value) === result
    return isUnchanged ? beneath : refused(toHostText(mappedTo, result))
  }
  // Text that was given Claude Code's shape for the hooks' sake becomes text again.
  const isText = mappedTo !== '' && (beneath?.kind !== 'result' || typeof beneath.value === 'string')
  return {
    kind: 'result',
    value: isText ? toHostText(mappedTo, result) : result,
    context: [],
    stop: undefined,
  }
}
