import type { InferInput } from 'valibot'
import type { Origin } from '../events/origin.ts'
import type { MOD_EVENTS } from '../events/table.ts'
import type { Scope } from '../mods/session.ts'

/** One `$` call as it reaches the bottom of its chain. */
export interface Call {
  readonly origin: Origin
  readonly signal: AbortSignal
  readonly scope: Scope
}

type Rows = typeof MOD_EVENTS

/** What reaches the nouns without being an event that hooks hear. */
interface UnheardInputs {
  'http.stream': InferInput<Rows['http.fetch']['input']> & { as?: 'text' | 'bytes' }
  'model.stream': InferInput<Rows['model.complete']['input']>
  'stamp.layers': { source?: string }
  'stamp.subject': { token: string }
  'command.dispose': { name: string }
  'tool.dispose': { name: string }
}

export type Input<Name> = Name extends keyof Rows
  ? InferInput<Rows[Name]['input']>
  : Name extends keyof UnheardInputs
    ? UnheardInputs[Name]
    : never

/** Each gives what the mod's call resolves to, or a generator where the call streams. A throw rejects the call. */
export type Answers = {
  readonly [Name in keyof Rows | keyof UnheardInputs]?: (e: Input<Name>, call: Call) => unknown
}
