import type { Document } from '../config/files/document.ts'
import type { Environment, Handler, Plugin, SettingsLayer } from '../config/types.ts'
import type { Problem } from '../events/problem.ts'

/** Everything that one `check` looks at, as far as it could be loaded. */
export interface Target {
  readonly plugins: readonly Plugin[]
  readonly settings: readonly SettingsLayer[]
  /** Of plugins, settings, skills and subagents. `source` tells which. */
  readonly handlers: readonly Handler[]
  /** What `CLAUDE_PROJECT_DIR` means. Absent when the hooks could run in any project. */
  readonly projectDir?: string
  /** What a handler would inherit. */
  readonly env: Environment
  readonly documents: readonly Document[]
  /** What the loader reported. */
  readonly problems: readonly Problem[]
}
