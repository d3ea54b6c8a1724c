import { anthropicModel } from '../classic/anthropic-model.ts'
import type { EngineOptions } from '../session/options.ts'

/** The flags that say which hooks a command loads. */
export interface SourceFlags {
  readonly plugin?: readonly string[]
  readonly settings?: readonly string[]
  readonly managedSettings?: readonly string[]
  readonly discover?: boolean
  readonly trustProject?: boolean
  readonly failClosed?: boolean
  readonly cwd?: string
  readonly dataDir?: string
}

export function engineOptions(flags: SourceFlags): EngineOptions {
  const {
    plugin: plugins,
    settings,
    managedSettings,
    discover,
    trustProject,
    failClosed,
    cwd,
    dataDir,
  } = flags
  if (trustProject && !discover)
    throw new Error('--trust-project has no effect without --discover. Give both.')
  const apiKey = process.env.ANTHROPIC_API_KEY
  const host = apiKey ? { model: anthropicModel({ apiKey }) } : {}
  return {
    plugins,
    settings,
    managedSettings,
    discover,
    trustProject,
    failClosed,
    projectDir: cwd,
    dataDir,
    host,
  }
}
