import type { Fields } from '../../events/data.ts'

/** A tool's name and arguments, in either a host's terms or Claude Code's. */
export interface Call {
  readonly tool: string
  readonly input: Fields
}

/** An argument that differs from Claude Code's in more than its name. */
export interface Conversion {
  /** Claude Code's name for it. */
  readonly name: string
  toHooks(value: unknown, hostInput: Fields): unknown
  toHost(value: unknown, hookInput: Fields): unknown
}

interface PathReader {
  /** The absolute path that the host would open. Default: `path.resolve`. */
  resolvePath?(cwd: string, path: string): string
}

/** A host's tool that is one of Claude Code's under other names. */
export interface RenamedTool extends PathReader {
  /** The name that hooks match, such as `Bash`. */
  readonly tool: string
  /** By the host's name for it, each argument that Claude Code names otherwise. The rest pass as they are. */
  readonly arguments?: Readonly<Record<string, string | Conversion>>
  /** Claude Code's arguments that the host would ignore. A rewrite that sets one is refused. */
  readonly lacks?: readonly string[]
}

/** A host's tool that does the work of several calls, each of which the hooks judge. */
export interface SplitTool extends PathReader {
  /** The names that `split` can give. */
  readonly tools: readonly string[]
  /** Throws for an input that it cannot read, which refuses the call. */
  split(input: Fields): readonly Call[]
  /** The host's input for the calls as the hooks left them. Without it, a rewrite is refused. */
  join?(inputs: readonly Fields[], original: Fields): Fields
}

export type ToolMapping = RenamedTool | SplitTool

/** By the host's name for each tool. A tool with no entry passes the hooks under its own name. */
export type ToolTable = Readonly<Record<string, ToolMapping>>
