import { existsSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { Findings, Reader } from '../config/files/reader.ts'
import { isFolder } from '../config/files/text.ts'
import { readHandlers } from '../config/handlers.ts'
import { manifestPath } from '../config/manifest.ts'
import { type Candidate, handlersOf, openPlugin, toCandidate } from '../config/plugin.ts'
import { mergedEnv, readLayers } from '../config/settings.ts'
import type { Environment } from '../config/types.ts'
import type { PluginTier } from '../events/origin.ts'
import { frontmatterHandlers, type Home, homeOf } from './frontmatter.ts'
import { listedPlugins, marketplacePath } from './marketplace.ts'
import type { Target } from './target.ts'

export interface OpenOptions {
  readonly env: Environment
  /** Where the plugins will be seated. */
  readonly tier?: PluginTier
}

/** What a path turns out to hold. */
interface Contents {
  readonly candidates: readonly Candidate[]
  readonly settingsFiles: readonly string[]
  /** A `.claude` folder, whose skills and subagents may have hooks. */
  readonly configDir?: string
}

/** Reads a plugin, a marketplace, a project or a settings file. What cannot load is a problem, never a throw. */
export async function openPath(path: string, { env, tier = 'user' }: OpenOptions): Promise<Target> {
  const findings = new Findings()
  const { candidates, settingsFiles, configDir } = contentsOf(resolve(path), findings)
  const drafts = candidates.flatMap(candidate => openPlugin({ ...candidate, tier }, findings) ?? [])
  const plugins = drafts.map(({ plugin }) => plugin)
  const managedSettings = settingsFiles.filter(file => file.includes('managed-settings'))
  const settings = settingsFiles.filter(file => !managedSettings.includes(file))
  const layers = readLayers({ settings, managedSettings }, undefined, findings)
  const homes: Home[] = plugins.map(homeOf)
  if (configDir) homes.push({ root: configDir, manifest: {}, source: { scope: 'project' } })
  const handlers = [
    ...layers.flatMap(({ kind, root, reader }) =>
      readHandlers([root.at('hooks')], { kind }, reader.named('settings')),
    ),
    ...drafts.flatMap(handlersOf),
    ...(await frontmatterHandlers(homes, findings)),
  ]
  return {
    plugins,
    settings: layers.map(({ kind, root }) => ({ kind, file: root.file, settings: Object(root.value) })),
    handlers,
    projectDir: projectOf(configDir ?? (settingsFiles[0] && dirname(settingsFiles[0])), env),
    env: { ...env, ...mergedEnv(layers) },
    documents: findings.documents,
    problems: findings.problems,
  }
}

function contentsOf(path: string, findings: Findings): Contents {
  if (isFolder(path)) return contentsOfFolder(path, findings)
  const isPartOfPlugin = /^(?:hooks|\.claude-plugin)$/.test(basename(dirname(path))) && existsSync(path)
  if (isPartOfPlugin) return contentsOfFolder(dirname(dirname(path)), findings)
  if (existsSync(path)) return { candidates: [], settingsFiles: [path] }
  const fix = 'Name a plugin, a marketplace, a project or a settings file.'
  const reader = new Reader(findings, { kind: 'plugin', name: '', isRequired: true })
  reader.fail('file-missing', { file: path, line: 0 }, 'There is no such file or folder.', fix)
  return { candidates: [], settingsFiles: [] }
}

function contentsOfFolder(folder: string, findings: Findings): Contents {
  const isPlugin = [manifestPath(folder), join(folder, 'hooks', 'hooks.json')].some(existsSync)
  if (existsSync(marketplacePath(folder))) {
    const listed = listedPlugins(folder, findings)
    const isUnlisted = existsSync(manifestPath(folder)) && !listed.some(({ root }) => root === folder)
    return { candidates: isUnlisted ? [toCandidate(folder), ...listed] : listed, settingsFiles: [] }
  }
  const configDir = basename(folder) === '.claude' ? folder : join(folder, '.claude')
  if (isPlugin || !isFolder(configDir)) return { candidates: [toCandidate(folder)], settingsFiles: [] }
  const settingsFiles = ['settings.json', 'settings.local.json'].map(name => join(configDir, name))
  return { candidates: [], settingsFiles: settingsFiles.filter(existsSync), configDir }
}

/** The user's own `.claude` folder serves every project. */
function projectOf(configDir: string | undefined, { HOME }: Environment): string | undefined {
  if (!configDir || basename(configDir) !== '.claude') return undefined
  return dirname(configDir) === HOME ? undefined : dirname(configDir)
}
