import type { Handler } from '../config/types.ts'
import type { ClassicEvent, ClassicRow } from '../events/classic/table.ts'
import type { Fields } from '../events/data.ts'

/** One firing of an event. */
export interface Firing {
  readonly event: ClassicEvent
  readonly row: ClassicRow
  readonly stdin: Fields
  readonly cwd: string
}

/** One handler at one firing. */
export interface Scene extends Firing {
  readonly handler: Handler
  readonly failsClosed: boolean
  /** Set when its allow must not count, to the reason. */
  readonly whyNoAllow: string | undefined
}

export function isStop(event: ClassicEvent): boolean {
  return event === 'Stop' || event === 'SubagentStop'
}
