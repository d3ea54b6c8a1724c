import type { Scope } from '../chain/hook.ts'
import type { Fields } from '../events/data.ts'
import type { Origin } from '../events/origin.ts'
import type { Problem, Report } from '../events/problem.ts'
import type { Step } from '../events/record.ts'
import type { HookStream } from '../events/types/events.ts'
import type { Surface } from '../events/types/records.ts'
import type { Mod } from './program.ts'

export type { HookStream, Scope }

/** One arrival at the bottom of a chain. */
export interface Arrival {
  readonly event: string
  /** As the hooks left it. */
  readonly input: Fields
  readonly scope: Scope
  /** Aborts when the hooks above no longer want the answer. */
  readonly signal: AbortSignal
}

/** Answers as a hook would, so with `{ value }` at a call. At a streaming event it is a generator. */
export type Core = (arrival: Arrival) => unknown

/** Where a dispatch writes what its hooks did. */
export interface Notes {
  readonly steps: Step[]
  readonly problems: Problem[]
}

export interface DispatchOptions {
  readonly core: Core
  readonly signal?: AbortSignal | undefined
  /** Default: the engine. */
  readonly scope?: Scope | undefined
  /** Its mod steps are appended when it settles. Without it none are collected. */
  readonly notes?: Notes | undefined
  /** Keeps the user tier from hearing it. */
  readonly skipsUsers?: boolean | undefined
  /** Bounds the whole chain by the wall clock, as at `session.end`. */
  readonly boundMs?: number | undefined
}

export interface ModSessionOptions {
  /** In load order. */
  readonly mods: readonly Mod[]
  readonly cwd: string
  /** What the host draws on, if anything. */
  readonly surface?: Surface | undefined
  /** The bottom of every dispatch that starts in the sandbox, such as a mod's `$` call. */
  readonly serve: Core
  /** The calls that the host replaces or withholds. `serve` gets them even where the sandbox could answer. */
  readonly overrides: readonly string[]
  /** The host's own nouns, with their methods. */
  readonly nouns: Readonly<Record<string, readonly string[]>>
  /** The names of the host's own events. */
  readonly events: readonly string[]
  /** Hears every problem, those also written to a dispatch's notes included. */
  readonly report: Report
  /** Hears each dispatch that starts in the sandbox, once it has settled. */
  readonly onSettled?: ((call: SettledCall) => void) | undefined
  /** Hears what a sandbox service announces, such as a new drawing. */
  readonly onNews?: ((topic: string, news: unknown) => void) | undefined
}

export interface SettledCall extends Notes {
  readonly event: string
  readonly origin: Origin
  readonly input: Fields
  readonly outcome: unknown
  readonly error?: string
  readonly ms: number
}

/** One conversation's instance of every mod. With no mods it needs no sandbox and goes straight to `core`. */
export interface ModSession {
  /** Why each mod that is not running was left out. */
  readonly loadProblems: readonly Problem[]
  /** False when no hook is on `event`, so that raising it would only call its core. */
  hears(event: string): boolean
  /** Resolves to a refusal, where the event has one, if the sandbox dies or the event is past a limit. */
  dispatch(event: string, input: Fields, options: DispatchOptions): Promise<unknown>
  stream(event: string, input: Fields, options: DispatchOptions): HookStream
  /** Swaps in a new version. Calls in flight finish on the old one, which stays if there are problems. */
  reload(mod: Mod): Promise<readonly Problem[]>
  /** Runs a command of a sandbox service, such as the UI surface. */
  command(name: string, args: Fields): Promise<unknown>
  /** Moves the folder against which the mods' relative paths resolve. */
  setCwd(cwd: string): void
  /** Waits, 30 seconds at most, for the work given to `$.session.waitUntil`. */
  finishWork(): Promise<void>
  close(): Promise<void>
}
