import type { GenericSchema } from 'valibot'
import type { Fields } from './data.ts'
import type { PluginTier } from './origin.ts'

/** How a hook says no at an event. */
export interface Refusal {
  /** The result that refuses. */
  make(reason: string): Fields
  /** The reason, when `result` is a refusal. */
  read(result: Fields): string | undefined
}

/** All that the engine knows about one event. */
export interface EventRow {
  readonly summary: string
  /** At a `call`, hooks answer `{ value }` or `{ deny }`, and the caller gets the bare value or a rejection. */
  readonly kind: 'engine' | 'call' | 'classic'
  readonly input: GenericSchema
  readonly result: GenericSchema
  /** Present when the event streams. */
  readonly chunk?: GenericSchema
  /** Fields of `e` that a hook may neither change nor drop. */
  readonly pinned?: readonly string[]
  /** Fields, pinned or not, that are put back when a hook leaves them out. */
  readonly restored?: readonly string[]
  /** No field of `e` may change, known or not. */
  readonly isSealed?: true
  /** Replaces the usual budget of a hook. */
  readonly budgetMs?: number
  /** Present when a hook can refuse the event. */
  readonly refusal?: Refusal
  /** `e.plugin` names an owner: a matcher that leaves it out means the hook's own plugin, and `"*"` means all. */
  readonly isOwned?: true
  /** Who raises an engine event, or answers a call. */
  readonly servedBy: 'hookchain' | 'host' | 'nobody'
}

/** One method of `$`: how its arguments become an event, and the event's result its return value. */
export interface MethodRow {
  /** The event that it raises, when that is not the method's own name. */
  readonly event?: string
  /** `nothing` returns at once and only reports a refusal. */
  readonly returns: 'promise' | 'stream' | 'nothing'
  /** Builds `e`. Throws a TypeError for arguments that make no sense. */
  gather(args: readonly unknown[], caller: Caller): Fields
  /** What the caller gets, when that is neither a call's `value` nor an engine event's whole result. */
  unwrap?(result: Fields, e: Fields, args: readonly unknown[]): unknown
  /** What the caller gets, in place of a rejection, when its signal aborts. */
  readonly whenAborted?: Fields
  /** For a streaming method whose event does not stream: the chunks that its result holds. */
  chunksOf?(result: Fields, args: readonly unknown[]): readonly Fields[]
}

export interface Caller {
  readonly plugin: string
  readonly tier: PluginTier
  readonly root: string
  readonly cwd: string
}
