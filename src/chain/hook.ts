import type { Origin, PluginTier } from '../events/origin.ts'
import type { Site } from '../events/problem.ts'
import type { Matcher } from './matcher.ts'
import type { Turn } from './turn.ts'

/** Who raised a dispatch, and from inside which hooks. A dispatch raised beneath it passes it on. */
export interface Scope {
  readonly origin: Origin
  /** The ids of the hooks up the call stack, which do not hear it. */
  readonly stack: readonly number[]
  /** A plugin none of whose hooks hear it. */
  readonly deaf?: string
}

/** A plugin's place in the chain. */
export interface Link {
  readonly name: string
  readonly tier: PluginTier
  /** A hook of its that fails at an event that can refuse, refuses. */
  readonly failsClosed: boolean
  /** It crashed the sandbox too often, so its hooks fail without being run. */
  readonly isQuarantined: boolean
}

/** A plugin's function, as the chain sees it. */
export interface Callback {
  readonly isGenerator: boolean
  /** Runs the function, some time later, and settles `turn.outcome`. */
  run(turn: Turn): void
}

export interface Hook {
  readonly id: number
  readonly link: Link
  readonly site: Site
  readonly pattern: string
  readonly matcher: Matcher | undefined
  readonly body: Callback
  /** Its `.catch`. */
  handler: Callback | undefined
}
