import { existsSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { Located } from './files/document.ts'
import { type Findings, Reader } from './files/reader.ts'
import type { Locations } from './locations.ts'
import { manifestPath } from './manifest.ts'
import type { Candidate } from './plugin.ts'
import { type Layer, managedOf, mergedList } from './settings.ts'
import type { ConfigFolder } from './types.ts'

/** Marketplaces that have no record on disk. */
const BUILT_IN = ['builtin', 'inline', 'skills-dir']

/** The strongest word on one plugin in `enabledPlugins`. */
export interface Choice {
  readonly isOn: boolean
  readonly layer: Layer
}

export function pluginChoices(layers: readonly Layer[]): Map<string, Choice> {
  return new Map(
    layers.flatMap(layer =>
      Object.entries(layer.settings.enabledPlugins ?? {}).map(
        ([id, value]) => [id, { isOn: value !== false, layer }] as const,
      ),
    ),
  )
}

/** The plugins that settings enable. Without `places`, only those of a local marketplace can be found. */
export function findInstalled(
  layers: readonly Layer[],
  places: Locations | undefined,
  findings: Findings,
): Candidate[] {
  const wanted = [...pluginChoices(layers)].filter(
    ([id, { isOn }]) => isOn && !BUILT_IN.includes(splitId(id)[1]),
  )
  if (wanted.length === 0) return []
  const installations = new Installations(layers, places, findings)
  return wanted.flatMap(([id, { layer }]) => installations.find(id, layer) ?? [])
}

/** Folders with a manifest inside a `skills` folder. They load unless a setting turns them off. */
export function findInSkillsFolders(folders: readonly ConfigFolder[], findings: Findings): Candidate[] {
  return folders.flatMap(({ path, kind }) => {
    const skills = join(path, 'skills')
    const isProtected = kind === 'managed'
    return new Reader(findings, { kind, isRequired: false })
      .list(skills)
      .map(name => join(skills, name))
      .filter(root => existsSync(manifestPath(root)))
      .map(root => ({ root, marketplace: 'skills-dir', tier: 'user', isProtected, isRequired: false }))
  })
}

function splitId(id: string): [name: string, marketplace: string] {
  const [name = '', ...rest] = id.split('@')
  return [name, rest.join('@')]
}

function textOf(located: Located | undefined): string | undefined {
  return typeof located?.value === 'string' ? located.value : undefined
}

/** Claude Code's records of marketplaces and of what was installed from them. */
class Installations {
  readonly #layers: readonly Layer[]
  readonly #places: Locations | undefined
  readonly #reader: Reader
  readonly #installed: Located | undefined
  readonly #known: Located | undefined
  readonly #catalogs = new Map<string, Located | undefined>()

  constructor(layers: readonly Layer[], places: Locations | undefined, findings: Findings) {
    this.#layers = layers
    this.#places = places
    this.#reader = new Reader(findings, { kind: 'plugin', name: 'user', isRequired: false })
    this.#installed = places && this.#reader.optional(join(places.user, 'plugins', 'installed_plugins.json'))
    this.#known = places && this.#reader.optional(join(places.user, 'plugins', 'known_marketplaces.json'))
  }

  find(id: string, enabledBy: Layer): Candidate | undefined {
    const [listedName, marketplace] = splitId(id)
    const managed = managedOf(this.#layers)
    const isProtected = enabledBy.kind === 'managed'
    // What the organization lists by name is its policy, and the engine does not start without it.
    const lists = [mergedList(managed, 'prependPlugins'), mergedList(managed, 'appendPlugins')]
    const isRequired = isProtected && lists.some(list => list?.includes(id))
    const pinned = declaredSource(managed, marketplace)
    const found = this.#locate(id, pinned, isProtected)
    if (found) {
      const tier = isProtected && pinned ? 'prepend' : 'user'
      return { ...found, marketplace, listedName, tier, isProtected, isRequired }
    }
    const { reader, root } = enabledBy
    const at = root.at('enabledPlugins', id)
    const origin = pinned ? ' from the marketplace that managed settings declare' : ''
    const [message, fix] = this.#places
      ? [`${id} is enabled but not installed${origin}.`]
      : [
          `${id} is enabled, but installed plugins were not looked for.`,
          'Set "discover", or name its folder.',
        ]
    if (isRequired) reader.fail('plugin-not-installed', at, message, fix)
    else reader.report('plugin-not-installed', at, message, fix)
    return undefined
  }

  /** `pinned` is the marketplace's source in managed settings, which no record of the user's can replace. */
  #locate(
    id: string,
    pinned: Located | undefined,
    isProtected: boolean,
  ): Pick<Candidate, 'root' | 'entry'> | undefined {
    const [name, marketplace] = splitId(id)
    const known = this.#known?.at(marketplace)
    const recorded = known?.isPresent ? known.at('source') : undefined
    const source = pinned ?? recorded ?? (isProtected ? undefined : declaredSource(this.#layers, marketplace))
    const localDir = source && this.#localDir(source)
    if (!localDir && pinned && !isSameOrigin(pinned, recorded)) return undefined

    const catalogDir = localDir ?? textOf(known?.at('installLocation'))
    const catalog = catalogDir === undefined ? undefined : this.#catalog(catalogDir)
    const entry = catalog
      ?.at('plugins')
      .items()
      .find(item => item.at('name').value === name)
    const path = textOf(entry?.at('source'))
    if (localDir && path !== undefined) {
      const base = path.startsWith('.') ? '' : (textOf(catalog?.at('metadata', 'pluginRoot')) ?? '')
      return { root: resolve(localDir, base, path), entry }
    }
    const root = localDir && pinned && !entry ? undefined : this.#installPath(id)
    return root === undefined ? undefined : { root, entry }
  }

  /** The folder of a marketplace whose plugins run where they lie. */
  #localDir(source: Located): string | undefined {
    const path = textOf(source.at('path'))
    const kind = source.at('source').value
    if (path === undefined || (kind !== 'directory' && kind !== 'file')) return undefined
    // Only the project's own settings may point into it by a relative path: it may be untrusted.
    const folder = dirname(source.file)
    const absolute = resolve(folder === this.#places?.project ? this.#places.projectDir : folder, path)
    return kind === 'file' ? dirname(dirname(absolute)) : absolute
  }

  #catalog(folder: string): Located | undefined {
    const file = join(folder, '.claude-plugin', 'marketplace.json')
    if (!this.#catalogs.has(file)) this.#catalogs.set(file, this.#reader.optional(file))
    return this.#catalogs.get(file)
  }

  /** The copy installed for this project, else the one for every project. */
  #installPath(id: string): string | undefined {
    const records = this.#installed?.at('plugins', id).items() ?? []
    const record =
      records.find(item => item.at('projectPath').value === this.#places?.projectDir) ??
      records.find(item => !item.at('projectPath').isPresent) ??
      records[0]
    return textOf(record?.at('installPath'))
  }
}

function declaredSource(layers: readonly Layer[], marketplace: string): Located | undefined {
  return layers
    .filter(({ settings }) => settings.extraKnownMarketplaces)
    .map(({ root }) => root.at('extraKnownMarketplaces', marketplace, 'source'))
    .findLast(source => source.isPresent)
}

function isSameOrigin(declared: Located, recorded: Located | undefined): boolean {
  return ['source', 'repo', 'url', 'package', 'path', 'ref'].every(key =>
    isDeepStrictEqual(declared.at(key).value, recorded?.at(key).value),
  )
}
