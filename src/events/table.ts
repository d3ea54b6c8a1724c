import * as v from 'valibot'
import { CLASSIC_EVENTS } from './classic/table.ts'
import { AGENT_EVENTS } from './mod/agent.ts'
import { COMMAND_EVENTS } from './mod/command.ts'
import { DATA_CALLS } from './mod/data.ts'
import { PLUGIN_EVENTS } from './mod/plugin.ts'
import { PROMPT_EVENTS } from './mod/prompt.ts'
import { call } from './mod/rows.ts'
import { SESSION_EVENTS } from './mod/session.ts'
import { SYSTEM_CALLS } from './mod/system.ts'
import { TOOL_EVENTS } from './mod/tool.ts'
import { TURN_EVENTS } from './mod/turn.ts'
import { UI_CALLS } from './mod/ui-calls.ts'
import { UI_EVENTS } from './mod/ui-events.ts'
import { VCS_EVENTS } from './mod/vcs.ts'
import type { EventRow } from './row.ts'

export const MOD_EVENTS = {
  ...TOOL_EVENTS,
  ...PROMPT_EVENTS,
  ...TURN_EVENTS,
  ...SESSION_EVENTS,
  ...AGENT_EVENTS,
  ...COMMAND_EVENTS,
  ...PLUGIN_EVENTS,
  ...UI_EVENTS,
  ...UI_CALLS,
  ...DATA_CALLS,
  ...SYSTEM_CALLS,
  ...VCS_EVENTS,
}

/** Every built-in event by name. The classic ones are `classic.<Name>`. */
export const EVENTS: Readonly<Record<string, EventRow>> = {
  ...MOD_EVENTS,
  ...Object.fromEntries(Object.entries(CLASSIC_EVENTS).map(([name, row]) => [`classic.${name}`, row])),
}

export function rowOf(name: string): EventRow | undefined {
  return Object.hasOwn(EVENTS, name) ? EVENTS[name] : undefined
}

// An added method's argument is its `e`, whatever its type.
const ADDED_CALL: EventRow = {
  ...call({ summary: 'A method of a noun that a plugin or the host added.', servedBy: 'host' }),
  input: v.unknown(),
}
const ADDED_STREAM: EventRow = { ...ADDED_CALL, chunk: v.unknown() }

/** The row of a method that a plugin or the host adds to `$`. */
export function callRow(streams: boolean): EventRow {
  return streams ? ADDED_STREAM : ADDED_CALL
}

/** The row of an event that the host made up. Any input and any result will do. */
export const HOST_EVENT: EventRow = {
  summary: "An event of the host's own.",
  kind: 'engine',
  servedBy: 'host',
  input: v.unknown(),
  result: v.unknown(),
}
