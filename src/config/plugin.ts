import { existsSync } from 'node:fs'
import { basename, join, resolve } from 'node:path'
import { type Fields, isFields } from '../events/data.ts'
import { type PluginTier, RESERVED_NAMES, TIERS } from '../events/origin.ts'
import type { Position, Problem } from '../events/problem.ts'
import { type Document, Located } from './files/document.ts'
import { Findings, Reader } from './files/reader.ts'
import { oneOf } from './files/shape.ts'
import { isFolder } from './files/text.ts'
import { readHandlers } from './handlers.ts'
import { readManifest } from './manifest.ts'
import type { Servers } from './mcp.ts'
import { resolveOptions } from './options.ts'
import { readHookParts, readPluginServers } from './plugin-parts.ts'
import type { Handler, Plugin, PluginRequest } from './types.ts'

const TIER = oneOf(TIERS.filter(tier => tier !== 'core'))

/** A folder to load as a plugin, and how it came to be chosen. */
export interface Candidate {
  readonly root: string
  /** `inline` for a folder that the caller named. */
  readonly marketplace: string
  readonly tier: PluginTier
  readonly isProtected: boolean
  /** The whole load fails without it. */
  readonly isRequired: boolean
  /** Its name in its marketplace, which its id uses. */
  readonly listedName?: string
  /** Its marketplace entry, which may declare hooks and servers. */
  readonly entry?: Located
  /** The caller's own values. */
  readonly options?: Fields
}

/** A plugin whose options, tier and switches are still to be settled. */
export interface Draft {
  readonly plugin: Plugin
  readonly candidate: Candidate
  readonly manifest: Located
  readonly tables: readonly Located[]
  readonly servers: Servers
  readonly reader: Reader
}

export interface LoadedPlugin {
  readonly plugin: Plugin
  readonly handlers: readonly Handler[]
  readonly problems: readonly Problem[]
  readonly documents: readonly Document[]
}

/**
 * Loads one plugin folder, or throws a LoadError with every problem.
 * Options are checked only when the request has some, so a tool can read a plugin that requires one.
 */
export function loadPlugin(request: PluginRequest): LoadedPlugin {
  const findings = new Findings()
  const opened = openPlugin(toCandidate(request), findings)
  if (!opened) throw findings.toError()
  const { options } = opened.candidate
  const draft = options ? withOptions(opened, [new Located(options)]) : opened
  const handlers = handlersOf(draft)
  if (findings.hasFailed) throw findings.toError()
  return { plugin: draft.plugin, handlers, problems: findings.problems, documents: findings.documents }
}

export function toCandidate(request: PluginRequest): Candidate {
  const { path, tier = 'user', options } = typeof request === 'string' ? { path: request } : request
  const isProtected = tier !== 'user'
  return { root: resolve(path), marketplace: 'inline', tier, isProtected, isRequired: true, options }
}

/** Reads a plugin's files. Undefined when it has no usable folder or manifest. */
export function openPlugin(candidate: Candidate, findings: Findings): Draft | undefined {
  const { root, marketplace, listedName, entry, tier, isProtected, isRequired } = candidate
  const otherName = listedName ?? basename(root)
  const unnamed = new Reader(findings, { kind: 'plugin', name: otherName, isRequired })
  const folder = { file: root, line: 0 }
  if (!isFolder(root)) {
    unnamed.fail('file-missing', folder, 'There is no such folder.', "Give the path of the plugin's folder.")
    return undefined
  }
  unnamed.take(TIER, new Located(tier), 'invalid-setting', "a plugin's tier")
  const manifest = readManifest(root, otherName, unnamed)
  const reader = unnamed.named(manifest?.name ?? otherName)
  const declarations = [manifest?.written, entry].filter(declaration => declaration !== undefined)
  // These are read even beside a broken manifest, so that one error lists every problem.
  const { tables, module } = readHookParts(root, declarations, reader)
  const servers = readPluginServers(root, declarations, reader)
  if (!manifest) return undefined

  const { name, version, userConfig, written } = manifest
  const isReserved = module !== undefined && RESERVED_NAMES.includes(name)
  if (isReserved) reader.fail('plugin-name-reserved', written.at('name'), `A mod cannot be named "${name}".`)
  const isDiscovered = marketplace !== 'inline'
  if (!isDiscovered && !written.isPresent) warnIfEmpty(folder, reader)

  const plugin: Plugin = {
    name,
    id: `${listedName ?? name}@${marketplace}`,
    root,
    version,
    tier,
    isDiscovered,
    isProtected,
    manifest: isFields(written.value) ? written.value : {},
    userConfig,
    options: resolveOptions(userConfig).options,
    storedOptions: {},
    module: isReserved ? undefined : module,
    mcpServers: Object.fromEntries([...servers].map(([key, { definition }]) => [key, definition])),
  }
  return { plugin, candidate, manifest: written, tables, servers, reader }
}

function warnIfEmpty(folder: Position, reader: Reader): void {
  const usualFiles = ['hooks/hooks.json', '.mcp.json', 'skills']
  if (usualFiles.some(path => existsSync(join(folder.file, path)))) return
  reader.report('plugin-empty', folder, 'The folder has no manifest and no hooks, so nothing in it runs.')
}

/** Applies objects of option values, weakest first. A mod whose options do not fit is left out. */
export function withOptions(draft: Draft, given: readonly Located[]): Draft {
  const { plugin, reader, manifest } = draft
  const values = new Map(given.flatMap(object => object.entries()))
  const plain = Object.fromEntries([...values].map(([key, { value }]) => [key, value]))
  const { options, storedOptions, errors, warnings } = resolveOptions(plugin.userConfig, plain)
  const where = (key: string): Position => {
    const value = values.get(key)
    return value?.file ? value : manifest.at('userConfig', key)
  }
  for (const { key, message } of warnings) reader.report('option-ignored', where(key), message)
  for (const { key, message } of errors) {
    // Classic handlers run whatever the options are; only a mod needs them to load.
    if (plugin.module) reader.fail('invalid-option', where(key), message)
    else reader.report('invalid-option', where(key), message)
  }
  return amend(draft, { options, storedOptions, module: errors.length > 0 ? undefined : plugin.module })
}

export function amend(draft: Draft, changes: Partial<Plugin>): Draft {
  return { ...draft, plugin: { ...draft.plugin, ...changes } }
}

export function handlersOf(draft: Draft): Handler[] {
  const { plugin, tables, reader } = draft
  const files = new Set(tables.map(table => table.file))
  const handlers = [...files].flatMap(file => {
    const inFile = tables.filter(table => table.file === file)
    return readHandlers(inFile, { kind: 'plugin', plugin, root: plugin.root }, reader)
  })
  return handlers.filter(handler => {
    if (!isReplaced(handler, draft)) return true
    reader.report(
      'handler-replaced',
      handler,
      "The hooks in the plugin's marketplace entry replace this handler.",
    )
    return false
  })
}

/** A marketplace entry's hooks replace a plugin's event by event, or all at once when it has no manifest. */
function isReplaced({ event, file }: Handler, { candidate: { entry }, manifest }: Draft): boolean {
  if (!entry || entry.file === file || !isFields(entry.at('hooks').value)) return false
  return !manifest.isPresent || entry.at('hooks', event).isPresent
}
