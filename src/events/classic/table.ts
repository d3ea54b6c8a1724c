import type { ClassicRow } from './row.ts'
import { SESSION_EVENTS } from './sessions.ts'
import { TOOL_EVENTS } from './tools.ts'
import { TURN_EVENTS } from './turns.ts'
import { WORKSPACE_EVENTS } from './workspace.ts'

export type { ClassicRow, HandlerType } from './row.ts'

/** Every classic event by its bare name. Mods hear each as `classic.<Name>`. */
export const CLASSIC_EVENTS = {
  ...TOOL_EVENTS,
  ...TURN_EVENTS,
  ...SESSION_EVENTS,
  ...WORKSPACE_EVENTS,
} satisfies Record<string, ClassicRow>

export type ClassicEvent = keyof typeof CLASSIC_EVENTS

export function isClassicEvent(name: string): name is ClassicEvent {
  return Object.hasOwn(CLASSIC_EVENTS, name)
}
