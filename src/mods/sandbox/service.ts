import type { Bottom } from '../../chain/dispatch.ts'
import type { Future } from '../../chain/future.ts'
import type { Hook, Scope } from '../../chain/hook.ts'
import type { Task } from '../../chain/task.ts'
import type { Turn } from '../../chain/turn.ts'
import type { Fields } from '../../events/data.ts'
import type { Instance } from './instance.ts'
import type { World } from './world.ts'

/** How one event's results cross into and out of a plugin's context. Both run in the hook's own job. */
export interface Codec {
  import(data: unknown, instance: Instance, turn: Turn): unknown
  /** A throw fails the hook. */
  export(value: unknown, instance: Instance, turn: Turn): unknown
}

/** A method of `$` that works on the context's own values. It runs in the caller's job. */
export type Method = (instance: Instance, task: Task, args: readonly unknown[]) => unknown

/** Gives a call's `e` once it is complete. `outcome` settles when the call does. */
export type Stamp = (e: Fields, caller: Task, outcome: Future) => Future<Fields> | undefined

/** What one part of the engine adds to a session inside the sandbox. */
export interface Service {
  /** The bottom of `$` calls that need not leave the sandbox. */
  readonly answers?: Readonly<Record<string, Bottom>>
  /** Completes a call's `e` before any hook hears it. Each service has its turn, and a throw rejects the call. */
  readonly prepare?: Readonly<Record<string, (e: Fields, caller: Task) => Fields>>
  /** Hears that a call reached the bottom and was answered there, by whomever. */
  readonly landed?: Readonly<Record<string, (e: Fields, scope: Scope) => void>>
  /** `prepare` for a field that must be fetched from the host. Gives nothing when no hook would see it. */
  readonly stamps?: Readonly<Record<string, Stamp>>
  /** Narrows which of the hooks on an event hear one dispatch of it. */
  readonly audience?: Readonly<Record<string, (hooks: readonly Hook[], e: Fields) => readonly Hook[]>>
  readonly codecs?: Readonly<Record<string, Codec>>
  readonly methods?: Readonly<Record<string, Method>>
  /** What the host can ask for. Each gives a value or a future. */
  readonly commands?: Readonly<Record<string, (args: Fields) => unknown>>
  /** Adds to a plugin's context before any of its code runs. */
  equip?(instance: Instance): void
  /** Runs after each load and reload, which waits for it if it gives a future. */
  loaded?(): unknown
}

export type ServiceFactory = (world: World) => Service
