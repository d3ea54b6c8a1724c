import {
  type ClassicOutcome,
  fromModResult,
  mergeOutcomes,
  NO_OUTCOME,
  toModResult,
} from '../classic/index.ts'
import type { ClassicEvent } from '../events/classic/table.ts'
import type { Fields } from '../events/data.ts'
import { problem } from '../events/problem.ts'
import { isUnjudged } from '../events/unjudged.ts'
import type { Conversation } from './conversation.ts'
import { boundOf, type Flight, nesting, openNotes } from './flight.ts'
import { NOWHERE } from './listeners.ts'
import { excessOf, unchecked } from './oversize.ts'
import { raise, recorded, skipMods } from './raise.ts'
import { fromEnvelope, toEnvelope, toolUseIn } from './tools/envelope.ts'
import { mayRead } from './transcript.ts'

export const MANAGED_FIRST = 'never reached: a managed hook decided first'

/** These concern no turn, so their stdin tells of none. */
const OUTSIDE_TURNS: ReadonlySet<ClassicEvent> = new Set(['SessionStart', 'SessionEnd', 'Setup'])

/** After a managed refusal, no other hook may read the prompt, or make the worktree all the same. */
const ENDED_BY_MANAGED: ReadonlySet<ClassicEvent> = new Set(['UserPromptSubmit', 'WorktreeCreate'])

/** Raises a classic event in full: the managed handlers, then the mods with the other handlers beneath them. */
export function raiseClassic(
  conversation: Conversation,
  event: ClassicEvent,
  fields: Fields,
  flight: Flight,
): Promise<ClassicOutcome> {
  return recorded(conversation, `classic.${event}`, fields, flight, async own => {
    const managed = await runManaged(conversation, event, fields, own)
    if (ENDED_BY_MANAGED.has(event) && refuses(managed)) {
      skipMods(conversation, `classic.${event}`, own, MANAGED_FIRST)
      skipOthers(conversation, event, own, MANAGED_FIRST)
      return managed
    }
    const outcome = mergeOutcomes(managed, await runOthers(conversation, event, fields, own))
    if (outcome.sessionTitle) conversation.title = outcome.sessionTitle
    if (outcome.watchPaths) await conversation.onWatchPaths?.(outcome.watchPaths)
    return outcome
  })
}

export function runManaged(
  conversation: Conversation,
  event: ClassicEvent,
  fields: Fields,
  flight: Flight,
): Promise<ClassicOutcome> | ClassicOutcome {
  if (!conversation.classic.has(event, 'managed')) return NO_OUTCOME
  return recorded(conversation, `classic.${event}`, fields, flight, own =>
    runHandlers(conversation, event, 'managed', fields, own),
  )
}

/** The mods' chain on `classic.<event>`, whose bottom is every handler that is not managed. */
export function runOthers(
  conversation: Conversation,
  event: ClassicEvent,
  fields: Fields,
  flight: Flight,
): Promise<ClassicOutcome> | ClassicOutcome {
  const name = `classic.${event}`
  const isHeard = conversation.mods.hears(name)
  if (!isHeard && !conversation.classic.has(event, 'others')) return NO_OUTCOME
  return recorded(conversation, name, fields, flight, own =>
    isHeard
      ? runBeneathMods(conversation, event, fields, own)
      : runHandlers(conversation, event, 'others', fields, own),
  )
}

/** Explains, in the record, why handlers that were not reached did not run. */
export function skipOthers(
  conversation: Conversation,
  event: ClassicEvent,
  flight: Flight,
  why: string,
): void {
  const notes = openNotes(flight)
  if (notes) conversation.classic.skip(event, why, { part: 'others', notes })
}

/** True when a handler or a mod would hear the event. */
export function isHeard({ classic, mods }: Conversation, event: ClassicEvent): boolean {
  return classic.has(event) || mods.hears(`classic.${event}`)
}

export function refuses(outcome: ClassicOutcome): boolean {
  return outcome.blocked || !outcome.continue
}

/** Why the hooks end the turn, if they do. */
export function stopOf(outcome: ClassicOutcome): string | undefined {
  return outcome.continue ? undefined : outcome.stopReason || outcome.reason || 'A hook ended the turn.'
}

/** Whether a refused prompt's own text should be kept from the person, as a field of an outcome. */
export function suppression({ suppressOriginalPrompt }: ClassicOutcome): { suppressOriginalPrompt?: true } {
  return suppressOriginalPrompt ? { suppressOriginalPrompt } : {}
}

export function reasonOf(outcome: ClassicOutcome): string {
  return (outcome.blocked && outcome.reason) || stopOf(outcome) || 'A hook refused.'
}

async function runBeneathMods(
  conversation: Conversation,
  event: ClassicEvent,
  fields: Fields,
  flight: Flight,
): Promise<ClassicOutcome> {
  if (conversation.loaded.mods.some(mayRead)) conversation.main.transcript.flush()
  const stdin = stdinOf(conversation, event, fields)
  // Mods get PreToolUse in the shape of `tool.call`.
  const isEnveloped = event === 'PreToolUse'
  const input = isEnveloped ? toEnvelope(toolUseIn(stdin)) : stdin
  let handled: ClassicOutcome | undefined

  async function bottom(arrived: Fields, below: Flight): Promise<Fields> {
    const passed = isEnveloped ? { ...stdin, tool_input: fromEnvelope(arrived, toolUseIn(stdin)) } : arrived
    handled = await runHandlers(conversation, event, 'others', passed, below)
    return toModResult(event, handled)
  }

  const options = { skipsUsers: conversation.configuration.isGuarded }
  const result = await nesting(flight, async own => {
    const answer = await raise(conversation, `classic.${event}`, input, own, bottom, options)
    if (!handled) skipOthers(conversation, event, own, 'never reached: a mod answered first')
    return answer
  })
  // A block after the tool is only feedback, and would let through what these hooks might have redacted.
  if (event === 'PostToolUse' && isUnjudged(result.block)) return unchecked(event, stdin, result.block)
  return fromModResult(event, result, handled ?? NO_OUTCOME, stdin)
}

async function runHandlers(
  conversation: Conversation,
  event: ClassicEvent,
  part: 'managed' | 'others',
  fields: Fields,
  flight: Flight,
): Promise<ClassicOutcome> {
  const { classic } = conversation
  if (!classic.has(event, part)) return NO_OUTCOME
  const mayRun = classic.mayRun(event, fields, part)
  if (!mayRun && !flight.trace) return NO_OUTCOME
  const stdin = stdinOf(conversation, event, fields)
  const notes = openNotes(flight)
  const excess = mayRun && excessOf(event, stdin)
  if (!excess) {
    if (mayRun) conversation.main.transcript.flush()
    const outcome = await classic.run(event, stdin, {
      part,
      signal: flight.signal,
      notes,
      boundMs: boundOf(flight),
    })
    for (const text of outcome.terminalSequences ?? [])
      conversation.notify({ kind: 'terminal', plugin: '', text })
    return outcome
  }
  const found = problem('event-too-large', NOWHERE, excess)
  conversation.report(found)
  notes?.problems.push(found)
  classic.skip(event, 'the event is past a limit', { part, notes })
  return unchecked(event, stdin, excess)
}

/** The event's own fields beside those that every event has. */
function stdinOf(conversation: Conversation, event: ClassicEvent, fields: Fields): Fields {
  const { id, cwd, promptId, options, main } = conversation
  const agent = typeof fields.agent_id === 'string' ? conversation.loopOf(fields.agent_id)?.agent : undefined
  return {
    session_id: id,
    transcript_path: main.transcript.path,
    cwd,
    ...(promptId && { prompt_id: promptId }),
    ...(!OUTSIDE_TURNS.has(event) && { permission_mode: options.permissionMode ?? 'default' }),
    ...(agent && { agent_type: agent.type }),
    ...fields,
    hook_event_name: event,
  }
}
