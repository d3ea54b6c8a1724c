import { pluginDataDir } from '../../config/locations.ts'
import type { Environment, HandlerSource } from '../../config/types.ts'
import type { RunnerOptions } from '../options.ts'

/** Telemetry credentials, and what the host itself was given if it runs inside someone's hook. */
const NOT_INHERITED = /^(?:OTEL_|CLAUDE_PLUGIN_|CLAUDE_ENV_FILE$)/

export type Variables = Record<string, string | undefined>

/** A fresh set of variables for a handler. Of the `inherited` sets, the later wins. */
export function environmentFor(
  { root, plugin }: HandlerSource,
  inherited: readonly Environment[],
  session: Pick<RunnerOptions, 'sessionId' | 'projectDir' | 'dataDir'>,
): Variables {
  const env: Variables = {}
  for (const variables of inherited) {
    for (const name in variables) if (!NOT_INHERITED.test(name)) env[name] = variables[name]
  }
  env.CLAUDECODE = '1'
  env.CLAUDE_CODE_SESSION_ID = session.sessionId
  env.CLAUDE_PROJECT_DIR = session.projectDir
  if (root) env.CLAUDE_PLUGIN_ROOT = root
  if (plugin) env.CLAUDE_PLUGIN_DATA = pluginDataDir(session.dataDir, plugin)
  for (const [key, value] of Object.entries(plugin?.storedOptions ?? {})) {
    env[`CLAUDE_PLUGIN_OPTION_${key.replace(/\W/g, '_').toUpperCase()}`] = String(value)
  }
  return env
}
