import { join, resolve } from 'node:path'
import type { Located } from '../config/files/document.ts'
import { type Findings, Reader } from '../config/files/reader.ts'
import { isFolder } from '../config/files/text.ts'
import { type Candidate, toCandidate } from '../config/plugin.ts'

export function marketplacePath(folder: string): string {
  return join(folder, '.claude-plugin', 'marketplace.json')
}

/** The plugins that a marketplace keeps in its own folder. */
export function listedPlugins(folder: string, findings: Findings): Candidate[] {
  const reader = new Reader(findings, { kind: 'plugin', name: 'marketplace', isRequired: true })
  const catalog = reader.required(marketplacePath(folder))
  if (!catalog) return []
  if (!Array.isArray(catalog.at('plugins').value)) {
    reader.fail('invalid-manifest', catalog.at('plugins'), 'A marketplace needs a list of "plugins".')
    return []
  }
  const entries = catalog.at('plugins').items()
  const elsewhere = entries.filter(entry => entry.at('source').at('source').isPresent)
  if (elsewhere[0]) {
    const message = `Plugins that live elsewhere were not checked: ${elsewhere.length} of ${entries.length}.`
    reader.report('not-checked', elsewhere[0], message, 'Run check on a copy of each.')
  }
  return entries
    .filter(entry => !elsewhere.includes(entry))
    .flatMap(entry => candidateOf(entry, catalog, folder, reader) ?? [])
}

function candidateOf(
  entry: Located,
  catalog: Located,
  folder: string,
  reader: Reader,
): Candidate | undefined {
  const [listedName, source] = [entry.at('name').value, entry.at('source').value]
  if (typeof listedName !== 'string' || typeof source !== 'string') {
    reader.fail('invalid-manifest', entry, 'A listed plugin needs a "name" and a "source".')
    return undefined
  }
  const base = source.startsWith('.') ? '' : String(catalog.at('metadata', 'pluginRoot').value ?? '')
  const root = resolve(folder, base, source)
  if (isFolder(root)) {
    return { ...toCandidate(root), marketplace: String(catalog.at('name').value), listedName, entry }
  }
  const message = `The folder ${source} does not exist, so ${listedName} cannot be installed.`
  reader.fail('file-missing', entry.at('source'), message)
  return undefined
}
