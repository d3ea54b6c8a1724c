import type { PluginOptions } from '../config/types.ts'
import type { Fields } from '../events/data.ts'
import type { PluginTier, Tier } from '../events/origin.ts'
import type { Position } from '../events/problem.ts'

/** One source file as a script. */
export interface CompiledFile {
  /** Absolute. Also the script's name in stack traces. */
  readonly path: string
  /** Evaluates to the function that the linker calls to run the module. */
  readonly code: string
  /** The `mappings` of a source map from `code` to the author's file. Absent when their lines agree. */
  readonly mappings?: string
  /** Each specifier, and the path of the file or the name of the built-in module that it means. */
  readonly imports: Readonly<Record<string, string>>
}

/** What reading a module, without running it, shows that it does. */
export interface Scan {
  /** Every `on` call, in source order. `compiledLine` is the line that a stack trace gives for it. */
  readonly hooks: readonly (Position & {
    readonly pattern: string
    readonly compiledLine: number
    readonly component?: string
  })[]
  /** Every `next.to`. */
  readonly bypasses: readonly (Position & { readonly tier: Tier })[]
  /** `e.uses` at `plugin.register`. */
  readonly uses: Fields
}

/** A module and all that it imports. Plain JSON, compiled once and run in many contexts. */
export interface Program {
  /** Changes whenever the source does. */
  readonly id: string
  readonly entry: string
  readonly files: readonly CompiledFile[]
  /** The path of each `Client` module among `files`, by the text of its `module` prop. */
  readonly clients: Readonly<Record<string, string>>
  /** Each `.wasm` file that the source names, by the text of that literal. `path` is from the plugin's folder. */
  readonly binaries?: Readonly<Record<string, { readonly path: string; readonly base64: string }>>
  /** The polyfills that its source seems to need. */
  readonly polyfills: readonly string[]
  readonly scan: Scan
}

/** A plugin's mod, ready to be loaded into a session. */
export interface Mod {
  readonly name: string
  readonly id: string
  readonly root: string
  readonly version?: string
  readonly tier: PluginTier
  readonly options: PluginOptions
  /** A hook of its that fails at an event that can refuse, refuses. */
  readonly failsClosed: boolean
  /** At `plugin.register`: its parts by kind, and the kinds that could not be listed. */
  readonly provides?: Readonly<Record<string, readonly unknown[]>>
  readonly unread?: readonly string[]
  readonly program: Program
}
