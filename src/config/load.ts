import { resolve } from 'node:path'
import { isFields } from '../events/data.ts'
import { Findings } from './files/reader.ts'
import { readHandlers } from './handlers.ts'
import { findInSkillsFolders, findInstalled } from './installed.ts'
import { type Locations, locate } from './locations.ts'
import { handlersOf, openPlugin, toCandidate } from './plugin.ts'
import { seatPlugins } from './seating.ts'
import { collectServers } from './servers.ts'
import { type Layer, mergedEnv, mergedList, protectedLayers, readLayers } from './settings.ts'
import { applySwitches, isGuardSeated, readSwitches } from './switches.ts'
import type {
  ConfigFolder,
  Configuration,
  Handler,
  HandlerSettings,
  LoadOptions,
  SettingsLayer,
} from './types.ts'

/**
 * Reads everything that decides which hooks run.
 * Throws a LoadError, with every problem, if something that the caller or the organization named cannot load.
 */
export function loadConfiguration(options: LoadOptions = {}): Configuration {
  const { env = process.env, dataDir } = options
  const projectDir = resolve(options.projectDir ?? '.')
  const places = options.discover ? locate(env, projectDir, options) : undefined
  const folders = places ? foldersOf(places, options) : []
  const findings = new Findings()

  const layers = readLayers(options, places, findings)
  const switches = readSwitches(layers, options.safeMode ?? false)
  const opened = [
    ...(options.plugins ?? []).map(toCandidate),
    ...findInstalled(layers, places, findings),
    ...findInSkillsFolders(folders, findings),
  ].flatMap(candidate => openPlugin(candidate, findings) ?? [])
  const drafts = seatPlugins(opened, layers, switches)

  const written = [...layers.flatMap(handlersIn), ...drafts.flatMap(handlersOf)]
  const { handlers, disabled } = applySwitches(switches, written)
  const sources = { options, places, layers, drafts, handlers, env, projectDir, dataDir }
  const mcpServers = collectServers(sources, findings)
  const isGuarded = isGuardSeated(layers)
  if (findings.hasFailed) throw findings.toError()

  return {
    plugins: drafts.map(({ plugin }) => plugin),
    handlers,
    disabled,
    switches,
    layers: layers.map(toSettingsLayer),
    ...handlerSettings(layers),
    managed: handlerSettings(protectedLayers(layers)),
    mcpServers,
    isGuarded,
    folders,
    files: [...findings.files.values()],
    documents: findings.documents,
    problems: findings.problems,
  }
}

function foldersOf({ managed, user, project }: Locations, { trustProject }: LoadOptions): ConfigFolder[] {
  return [
    { path: resolve(managed, '.claude'), kind: 'managed' },
    { path: user, kind: 'user' },
    ...(trustProject && project ? [{ path: project, kind: 'project' } as const] : []),
  ]
}

function handlerSettings(layers: readonly Layer[]): HandlerSettings {
  return {
    env: mergedEnv(layers),
    allowedHttpHookUrls: mergedList(layers, 'allowedHttpHookUrls'),
    httpHookAllowedEnvVars: mergedList(layers, 'httpHookAllowedEnvVars'),
  }
}

function handlersIn({ kind, root, reader }: Layer): Handler[] {
  return readHandlers([root.at('hooks')], { kind }, reader)
}

function toSettingsLayer({ kind, root }: Layer): SettingsLayer {
  return { kind, file: root.file, settings: isFields(root.value) ? root.value : {} }
}
