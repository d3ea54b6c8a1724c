import type { PluginOptions } from '../config/types.ts'
import type { Fields } from '../events/data.ts'
import type { PluginTier } from '../events/origin.ts'
import type { Problem } from '../events/problem.ts'
import type { DispatchRecord } from '../events/record.ts'
import type { Surface } from '../events/types/records.ts'
import type { Host } from './host.ts'

export interface PluginEntry {
  /** The plugin's folder. */
  readonly path: string
  /** Where its mod nests. Default: `user`. `prepend` and `append` are for an organization's own. */
  readonly tier?: PluginTier | undefined
  /** Values for the `userConfig` fields of its manifest. */
  readonly options?: PluginOptions | undefined
}

/** The path of a settings file, or what one holds. */
export type Settings = string | Fields

export interface EngineOptions {
  /** In load order, which within a tier is outermost first. */
  readonly plugins?: readonly (string | PluginEntry)[] | undefined
  readonly settings?: Settings | readonly Settings[] | undefined
  /** The organization's settings. Nothing in `plugins` or `settings` can lift a denial by their hooks. */
  readonly managedSettings?: Settings | readonly Settings[] | undefined
  /** Also load what Claude Code would find on this machine. Default: false. */
  readonly discover?: boolean | undefined
  /** With `discover`, also load the project's own hooks. Default: false. */
  readonly trustProject?: boolean | undefined
  /** The project that `discover` looks in. Default: the process's working folder. */
  readonly projectDir?: string | undefined
  /** Where `discover` looks for managed settings. Default: the platform's place. */
  readonly managedDir?: string | undefined
  /** Leaves only the organization's hooks and mods on. Default: false. */
  readonly safeMode?: boolean | undefined
  readonly host?: Host | undefined
  /** A hook that fails at an event that can refuse, refuses: every hook, or those of the named plugins. */
  readonly failClosed?: boolean | readonly string[] | undefined
  /** Where `$.store` and plugins' data live. Default: the platform's usual place. */
  readonly dataDir?: string | undefined
  /** The memory that all mods may use together. Default: 2 GB. */
  readonly sandboxMemoryBytes?: number | undefined
  /** Keeps an interpreter waiting for each plain `node` or `python3` handler that has run. Default: true. */
  readonly startAhead?: boolean | undefined
  /** Hears each problem. Default: errors and warnings go to stderr, each once. */
  readonly onProblem?: ((problem: Problem) => void) | undefined
  /** Hears each dispatch once it has settled, with what every hook did. */
  readonly onRecord?: ((record: DispatchRecord) => void) | undefined
}

export interface SessionOptions {
  /** The folder that the agent works in. */
  readonly cwd: string
  /** Default: a new UUID. */
  readonly id?: string | undefined
  /** Default: `startup`. */
  readonly source?: 'startup' | 'resume' | 'clear' | 'fork' | undefined
  /** All that classic hooks and `$.env` see. Default: the process's environment. */
  readonly env?: Readonly<Record<string, string | undefined>> | undefined
  /** Keeps this session's `$.store` apart from those of other scopes. */
  readonly storeScope?: string | undefined
  /** The host's own transcript, which hookchain never writes. Default: a private one, removed at the end. */
  readonly transcriptPath?: string | undefined
  /** What classic hooks read as `permission_mode`. Default: `default`. */
  readonly permissionMode?: string | undefined
  /** The name of the agent's model, for hooks that ask. */
  readonly modelName?: string | undefined
  /** The kind of screen on which the host shows what mods draw, through `session.ui`. Default: none. */
  readonly surface?: Surface | undefined
  /** Parts of the host for this session alone. Each replaces the engine's part of the same name. */
  readonly host?: Omit<Host, 'events' | 'nouns'> | undefined
}
