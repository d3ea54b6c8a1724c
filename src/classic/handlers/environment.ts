import { pluginDataDir } from '../../config/locations.ts'
import type { Environment, HandlerSettings, HandlerSource } from '../../config/types.ts'
import type { RunnerOptions } from '../options.ts'

/** Telemetry credentials, and what the host itself was given if it runs inside someone's hook. */
const NOT_INHERITED = /^(?:OTEL_|CLAUDE_PLUGIN_|CLAUDE_ENV_FILE$)/

/** The variables of every handler from `source`. */
export function environmentFor(
  { root, plugin }: HandlerSource,
  settings: HandlerSettings,
  session: RunnerOptions,
): Environment {
  const inherited = Object.entries({ ...session.env, ...settings.env }).filter(
    ([name]) => !NOT_INHERITED.test(name),
  )
  const options = Object.entries(plugin?.storedOptions ?? {}).map(([key, value]) => [
    `CLAUDE_PLUGIN_OPTION_${key.replace(/\W/g, '_').toUpperCase()}`,
    String(value),
  ])
  return {
    ...Object.fromEntries([...inherited, ...options]),
    CLAUDECODE: '1',
    CLAUDE_CODE_SESSION_ID: session.sessionId,
    CLAUDE_PROJECT_DIR: session.projectDir,
    ...(root && { CLAUDE_PLUGIN_ROOT: root }),
    ...(plugin && { CLAUDE_PLUGIN_DATA: pluginDataDir(session.dataDir, plugin) }),
  }
}
