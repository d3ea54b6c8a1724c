import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import * as v from 'valibot'
import { Located } from './files/document.ts'
import { type Findings, Reader } from './files/reader.ts'
import { fields, flag, mapOf, objectOf, type Shape, text, texts } from './files/shape.ts'
import { reportBareEvents } from './handlers.ts'
import type { Locations } from './locations.ts'
import type { LoadOptions, SettingsInput, SettingsKind } from './types.ts'

const VARIABLE = v.pipe(
  v.union([text, v.number(), v.boolean(), v.null()], 'text, a number, true or false'),
  v.transform(String),
)

/** The settings that decide which hooks run. The others are the host's business. */
const SETTINGS = {
  env: mapOf(VARIABLE),
  disableAllHooks: flag,
  allowManagedHooksOnly: flag,
  strictPluginOnlyCustomization: v.union([flag, texts], 'true, false or a list of texts'),
  allowedHttpHookUrls: texts,
  httpHookAllowedEnvVars: texts,
  enabledPlugins: mapOf(v.union([flag, texts], 'true or false')),
  extraKnownMarketplaces: mapOf(objectOf({ source: fields })),
  pluginConfigs: mapOf(objectOf({ options: v.optional(fields) })),
  prependPlugins: texts,
  appendPlugins: texts,
  mcpServers: fields,
  disabledMcpjsonServers: texts,
}

export type SettingName = keyof typeof SETTINGS
export type Settings = { readonly [Name in SettingName]?: v.InferOutput<(typeof SETTINGS)[Name]> }

/** Settings that count only in some kinds of file. */
const HOMES: Partial<Record<string, readonly SettingsKind[]>> = {
  allowManagedHooksOnly: ['managed'],
  strictPluginOnlyCustomization: ['managed'],
  prependPlugins: ['user', 'flag', 'managed'],
  appendPlugins: ['user', 'flag', 'managed'],
  pluginConfigs: ['user', 'flag', 'managed'],
  mcpServers: ['flag', 'managed'],
}

/** What in a project's `.claude` folder may bring hooks. */
export const PROJECT_FILES = ['settings.json', 'settings.local.json', 'skills', 'agents']

export interface Layer {
  readonly kind: SettingsKind
  readonly root: Located
  /** Those that are well formed and count here. */
  readonly settings: Settings
  readonly reader: Reader
}

/** Every settings file in force, weakest first. */
export function readLayers(options: LoadOptions, places: Locations | undefined, findings: Findings): Layer[] {
  const readerFor = (kind: SettingsKind): Reader =>
    new Reader(findings, { kind, isRequired: isDeliberate(kind) })

  function found(kind: SettingsKind, file: string): Layer[] {
    const reader = readerFor(kind)
    return toLayers(kind, reader.optional(file), reader)
  }

  function named(kind: SettingsKind, inputs: SettingsInput | readonly SettingsInput[] = []): Layer[] {
    const reader = readerFor(kind)
    return [inputs].flat().flatMap(input => {
      if (typeof input === 'string') return toLayers(kind, reader.required(resolve(input)), reader)
      const root = new Located(input)
      return reader.take(fields, root, 'invalid-setting', 'settings') ? toLayers(kind, root, reader) : []
    })
  }

  function projectLayers({ project, projectDir }: Locations): Layer[] {
    if (!options.trustProject) {
      noteUntrusted(project, projectDir, readerFor('project'))
      return []
    }
    if (!project) return []
    return [
      ...found('project', join(project, 'settings.json')),
      ...found('local', join(project, 'settings.local.json')),
    ]
  }

  function managedLayers({ managed }: Locations): Layer[] {
    const folder = join(managed, 'managed-settings.d')
    const dropIns = readerFor('managed')
      .list(folder)
      .filter(name => name.endsWith('.json'))
    const files = [join(managed, 'managed-settings.json'), ...dropIns.map(name => join(folder, name))]
    return files.flatMap(file => found('managed', file))
  }

  return [
    ...(places ? [...found('user', join(places.user, 'settings.json')), ...projectLayers(places)] : []),
    ...named('flag', options.settings),
    ...named('managed', options.managedSettings),
    ...(places ? managedLayers(places) : []),
  ]
}

/** Named by the caller or deployed by the organization: a fault in it must not amount to having no policy. */
function isDeliberate(kind: SettingsKind): boolean {
  return kind === 'flag' || kind === 'managed'
}

function toLayers(kind: SettingsKind, root: Located | undefined, reader: Reader): Layer[] {
  if (!root) return []
  // An empty managed file is no policy, so it must not count as one.
  if (root.entries().length === 0) {
    if (root.file && isDeliberate(kind)) reader.report('nothing-declared', root, 'The file has no settings.')
    return []
  }
  reportBareEvents(root, reader)
  reader.warnOfTypos(root, ['hooks', ...Object.keys(SETTINGS)], 'a settings file')
  const settings = Object.entries<Shape<unknown>>(SETTINGS).flatMap(([name, shape]) => {
    const written = root.at(name)
    const homes = HOMES[name]
    if (!written.isPresent) return []
    if (!homes || homes.includes(kind)) {
      return [[name, reader.take(shape, written, 'invalid-setting', `"${name}"`)]]
    }
    const message = `"${name}" has no effect in ${kind} settings.`
    reader.report('setting-ignored', written, message, `Move it to ${homes.join(' or ')} settings.`)
    return []
  })
  return [{ kind, root, settings: Object.fromEntries(settings), reader }]
}

function noteUntrusted(project: string | undefined, projectDir: string, reader: Reader): void {
  const paths = [
    ...(project ? PROJECT_FILES.map(name => join(project, name)) : []),
    join(projectDir, '.mcp.json'),
  ]
  const file = paths.find(path => existsSync(path))
  if (!file) return
  const message =
    'The project is not trusted, so its hooks, plugins, variables, MCP servers and switches do not count.'
  reader.report('project-untrusted', { file, line: 0 }, message)
}

export function managedOf(layers: readonly Layer[]): Layer[] {
  return layers.filter(({ kind }) => kind === 'managed')
}

/** The strongest layer that sets `name`. */
export function strongest(layers: readonly Layer[], name: SettingName): Layer | undefined {
  return layers.findLast(({ settings }) => settings[name] !== undefined)
}

export function mergedEnv(layers: readonly Layer[]): Record<string, string> {
  return Object.fromEntries(layers.flatMap(({ settings }) => Object.entries(settings.env ?? {})))
}

type ListName = {
  [Name in SettingName]: Settings[Name] extends string[] | undefined ? Name : never
}[SettingName]

/** Every layer's entries, or undefined when none has the list. */
export function mergedList(layers: readonly Layer[], name: ListName): string[] | undefined {
  return strongest(layers, name) && [...new Set(layers.flatMap(({ settings }) => settings[name] ?? []))]
}

/** The layers that reach the organization's hooks: the managed ones alone, where there are any. */
export function protectedLayers(layers: readonly Layer[]): readonly Layer[] {
  const managed = managedOf(layers)
  return managed.length > 0 ? managed : layers
}
