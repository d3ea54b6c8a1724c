import type { Origin, Tier } from '../origin.ts'
import type { Api } from './api.ts'
import type { ChunkOf, EventName, HookStream, InputOf, ResultOf, StreamingEvent } from './events.ts'
import type { Matchable, Matched, Matcher, Pattern, Rewrite, Selected } from './patterns.ts'

/** What one plugin beneath did during the latest `next`. */
export interface TraceEntry {
  readonly index: number
  readonly plugin: string
  readonly tier: Tier
  readonly event: EventName
  readonly outcome: 'returned' | 'skipped' | 'kept' | 'caught' | 'expired' | 'rejected'
  readonly reason?: string
  readonly ms: number
  readonly received: unknown
  readonly returned: unknown
}

type Beneath<E extends EventName> = [E] extends ['engine.create'] ? Api : ResultOf<E>

/** The rest of the chain. */
export interface Next<E extends EventName = EventName, Input = InputOf<E>, Output = Promise<Beneath<E>>> {
  (e: Input): Output
  /** Goes on at a later tier. For managed plugins only. */
  to(e: Input, tier: Exclude<Tier, 'prepend'>): Output
  is<P extends Pattern>(pattern: P, e: unknown): e is InputOf<Extract<Selected<P>, E>>
  readonly event: E
  readonly origin: Origin
  /** Aborts when a hook above has settled first, or the budget has run out. */
  readonly signal: AbortSignal
  readonly budget: { readonly ms: number; readonly remainingMs: number }
  readonly trace: readonly TraceEntry[]
}

/** What `next` also holds in a `.catch` handler. */
export interface Failure {
  /** When true, `next` replays its last result and runs nothing. */
  readonly called: boolean
  readonly error: { readonly kind: 'throw' | 'timeout'; readonly message?: string; readonly budget: number }
}

type Unmatched = Record<never, never>

type PlainHook<E extends EventName, M, Extra, NoAnswer> = (
  $: Api,
  e: Matched<E, M>,
  next: Next<E, Rewrite<E, M>> & Extra,
) => ResultOf<E> | Beneath<E> | NoAnswer | Promise<ResultOf<E> | Beneath<E> | NoAnswer>

type StreamHook<E extends EventName, M, Extra> = (
  $: Api,
  e: Matched<E, M>,
  next: Next<E, Rewrite<E, M>, HookStream<ChunkOf<E>, ResultOf<E>>> & Extra,
  // biome-ignore lint/suspicious/noConfusingVoidType: a generator without `return` returns void
) => AsyncGenerator<ChunkOf<E>, ResultOf<E> | void>

/** A hook for a pattern and, optionally, a matcher. On the name of a streaming event it is a generator. */
export type Hook<P extends Pattern, M = Unmatched> = [P] extends [StreamingEvent]
  ? StreamHook<P, M, unknown>
  : PlainHook<Matchable<Selected<P>, M>, M, unknown, never>

/** Answers for a hook that failed. Returning nothing leaves the failure as it was. */
export type CatchHandler<P extends Pattern, M = Unmatched> = [P] extends [StreamingEvent]
  ? StreamHook<P, M, Failure>
  : PlainHook<Matchable<Selected<P>, M>, M, Failure, undefined>

export interface Registration<P extends Pattern, M = Unmatched> {
  catch(handler: CatchHandler<P, M>): void
}

export interface On {
  <P extends Pattern>(pattern: P, hook: NoInfer<Hook<P>>): Registration<P>
  <P extends Pattern, const M extends Matcher<Selected<P>>>(
    pattern: P,
    matcher: M,
    hook: NoInfer<Hook<P, M>>,
  ): Registration<P, M>
}

/** The values of the plugin's `userConfig` fields, with defaults filled in. */
export type Options = Readonly<Record<string, string | number | boolean | readonly string[]>>

/** What a mod exports as `register`. */
export type Register = (on: On, options: Options) => unknown
