// What mods see at `classic.*`, to and from the outcome of classic handlers.
import { CLASSIC_EVENTS, type ClassicEvent, type ClassicRow } from '../events/classic/table.ts'
import type { Fields } from '../events/data.ts'
import { type ClassicOutcome, NO_OUTCOME } from './outcome.ts'
import { applyFields, block, PLAIN_FIELDS, type SpecificOutput, stop } from './read/effects.ts'

/** A result that has passed its row's check. */
interface ModResult extends Omit<SpecificOutput, 'additionalContext'> {
  readonly additionalContext?: readonly string[]
  readonly block?: string
  readonly preventContinuation?: boolean
  readonly stopReason?: string
  readonly allow?: true
  readonly ask?: string
  readonly deny?: string
}

/** What `next(e)` resolves to. */
export function toModResult(event: ClassicEvent, outcome: ClassicOutcome): Fields {
  const { context, updatedOutput, worktreePath, stopReason } = outcome
  const endsTurn = event !== 'PreToolUse' && !outcome.continue
  return withoutAbsent({
    ...verdictFields(event, outcome),
    ...Object.fromEntries(PLAIN_FIELDS.map(name => [name, outcome[name]])),
    ...(endsTurn && { preventContinuation: true, stopReason }),
    additionalContext: context.length > 0 ? context : null,
    updatedToolOutput: updatedOutput,
    worktreePath,
  })
}

function verdictFields(event: ClassicEvent, outcome: ClassicOutcome): Fields {
  const { blocked, decision, reason, updatedInput, updatedPermissions } = outcome
  if (event === 'PreToolUse') {
    if (decision === 'ask' || decision === 'deny') return { [decision]: reason ?? '', updatedInput }
    return { allow: decision === 'allow' || null, updatedInput }
  }
  if (event === 'PermissionRequest') {
    const details = blocked ? { message: reason } : { updatedInput, updatedPermissions }
    return { decision: decision && withoutAbsent({ behavior: decision, ...details }) }
  }
  return blocked
    ? { block: reason ?? '' }
    : { permissionDecision: decision, permissionDecisionReason: reason }
}

/**
 * The outcome that the outermost mod's result stands for. What mods cannot see, such as the counts, a defer
 * and messages for the person, is kept from `beneath`.
 */
export function fromModResult(
  event: ClassicEvent,
  result: Fields,
  beneath: ClassicOutcome,
  stdin: Fields,
): ClassicOutcome {
  const row: ClassicRow = CLASSIC_EVENTS[event]
  const firing = { event, row, stdin, cwd: String(stdin.cwd ?? '') }
  const said: ModResult = result
  const { ran, errors, systemMessages, instructions, terminalSequences } = beneath
  const fields = {
    ...Object.fromEntries(row.outputs.map(name => [name, said[name]])),
    ...(event === 'PreToolUse' && preToolUseVerdict(said, beneath)),
    additionalContext: undefined,
  }
  let outcome = applyFields(firing, fields, {
    ...NO_OUTCOME,
    ...withoutAbsent({ instructions, terminalSequences }),
    ran,
    errors,
    systemMessages,
    context: row.outputs.includes('additionalContext') ? (said.additionalContext ?? []) : [],
  })
  if (event === 'PreToolUse') return beneath.continue ? outcome : stop(outcome, beneath.stopReason)
  if (said.preventContinuation && row.block) outcome = stop(outcome, said.stopReason ?? null)
  return said.block !== undefined && row.block ? block(firing, outcome, said.block) : outcome
}

function preToolUseVerdict({ allow, ask, deny }: ModResult, beneath: ClassicOutcome): SpecificOutput {
  if (deny !== undefined) return { permissionDecision: 'deny', permissionDecisionReason: deny }
  if (ask !== undefined) return { permissionDecision: 'ask', permissionDecisionReason: ask }
  const decision = allow ? 'allow' : beneath.decision === 'defer' ? 'defer' : undefined
  const reason = decision === beneath.decision ? beneath.reason : null
  return { permissionDecision: decision, permissionDecisionReason: reason ?? undefined }
}

function withoutAbsent(fields: Fields): Fields {
  return Object.fromEntries(
    Object.entries(fields).filter(([, value]) => value !== undefined && value !== null),
  )
}
