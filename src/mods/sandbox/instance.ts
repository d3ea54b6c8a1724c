import type { Hook, Link } from '../../chain/hook.ts'
import type { Origin, PluginTier } from '../../events/origin.ts'
import type { Site } from '../../events/problem.ts'
import type { Mod } from '../program.ts'
import type { MethodCall } from './calls.ts'
import { Background, type Realm } from './realm.ts'
import type { World } from './world.ts'

export interface LoadableMod extends Mod {
  readonly isQuarantined?: boolean
}

/** One mod in one session. */
export class Instance implements Link {
  readonly name: string
  readonly tier: PluginTier
  readonly failsClosed: boolean
  readonly isQuarantined: boolean
  readonly origin: Origin
  /** Where to point when no one line is to blame. */
  readonly site: Site
  /** In the order in which they nest. */
  readonly hooks: Hook[] = []
  /** Those of them that it added at `session.start`. */
  readonly lateHooks: Hook[] = []
  /** The late hooks of the version that it replaces, which stand in until it has added its own. */
  standIns: readonly Hook[] = []
  /** Its `$` calls in flight. */
  readonly calls = new Set<MethodCall>()
  /** Counts the calls that return nothing and have yet to start, so that a loop of them meets a limit. */
  readonly backlog = new Background()
  /** Replaced or unloaded. Its hooks in flight may still finish. */
  isRetired = false

  constructor(
    readonly world: World,
    readonly mod: LoadableMod,
    readonly realm: Realm,
    /** False for a test's own hooks, which stand beneath every call. */
    readonly mayCall = true,
  ) {
    this.name = mod.name
    this.tier = mod.tier
    this.failsClosed = mod.failsClosed
    this.isQuarantined = mod.isQuarantined ?? false
    this.origin = { plugin: mod.name, tier: mod.tier, pluginId: mod.id }
    this.site = { plugin: mod.name, file: mod.program.entry, line: 0 }
  }

  get activeHooks(): readonly Hook[] {
    return [...this.hooks, ...this.standIns]
  }

  /** Ends its timers, streams and other work that no hook is waiting for. */
  retire(): void {
    this.isRetired = true
    for (const cancel of this.realm.timers.values()) cancel()
    for (const call of this.calls) if (call.task.isOver || this.world.isClosed) call.cancel.abort()
  }
}
