import type { StaticExportEntry, StaticImportEntry } from 'oxc-parser'
import { positionOf, type SourceFile } from './graph.ts'
import type { Refusals } from './refusals.ts'

const BUILT_IN_EXPORTS: Readonly<Record<string, readonly string[]>> = {
  'claude-code': ['atom', 'derive', 'memberOf', 'read', 'update'],
  'claude-code/testing': ['describe', 'expect', 'mock', 'test', 'tier'],
}

/** The variable that holds a default export with no name of its own. */
export const DEFAULT_LOCAL = 'default$'

/** Something of another module's: one export, or with no `name` its whole namespace. */
export interface Imported {
  readonly specifier: string
  readonly name: string | undefined
  readonly start: number
}

export type Exported = Imported | { readonly local: string; readonly start: number }

/** Where an import leads in the end. */
export type Definition =
  | { readonly file: SourceFile; readonly local: string }
  | { readonly builtIn: string; readonly name: string }
  | { readonly namespace: SourceFile | string }

const imported = new WeakMap<SourceFile, ReadonlyMap<string, Imported>>()
const exported = new WeakMap<SourceFile, ReadonlyMap<string, Exported>>()

/** A file's imports by local name. */
export function importsOf(file: SourceFile): ReadonlyMap<string, Imported> {
  const found = imported.get(file) ?? gatherImports(file)
  imported.set(file, found)
  return found
}

function gatherImports({ unit }: SourceFile): Map<string, Imported> {
  return new Map(
    unit.record.staticImports.flatMap(({ moduleRequest, entries }) =>
      entries.map(entry => [
        entry.localName.value,
        { specifier: moduleRequest.value, name: importedName(entry), start: entry.localName.start },
      ]),
    ),
  )
}

/** A file's exports by name, with every `export *` spelled out. */
export function exportsOf(file: SourceFile): ReadonlyMap<string, Exported> {
  const found = exported.get(file) ?? gatherExports(file, new Set())
  exported.set(file, found)
  return found
}

export function definitionOf(
  file: SourceFile,
  link: Exported,
  seen = new Set<Exported>(),
): Definition | undefined {
  if ('local' in link) return { file, local: link.local }
  const { name } = link
  const target = file.imports.get(link.specifier)
  if (target === undefined || seen.has(link)) return undefined
  if (name === undefined) return { namespace: target }
  if (typeof target === 'string') {
    return BUILT_IN_EXPORTS[target]?.includes(name) ? { builtIn: target, name } : undefined
  }
  const onward = exportsOf(target).get(name)
  return onward && definitionOf(target, onward, seen.add(link))
}

export function refuseMissingExports(file: SourceFile, refusals: Refusals): void {
  for (const link of [...importsOf(file).values(), ...exportsOf(file).values()]) {
    if ('local' in link || !file.imports.has(link.specifier) || definitionOf(file, link)) continue
    const what = link.name === 'default' ? 'default export' : `export named ${link.name}`
    refusals.add('import-missing-export', positionOf(file, link), `'${link.specifier}' has no ${what}.`)
  }
}

function gatherExports(file: SourceFile, seen: Set<SourceFile>): Map<string, Exported> {
  const found = new Map<string, Exported>()
  if (seen.has(file)) return found
  seen.add(file)
  const imports = importsOf(file)
  for (const entry of file.unit.record.staticExports.flatMap(({ entries }) => entries)) {
    const { moduleRequest, start } = entry
    if (moduleRequest && entry.importName.kind === 'AllButDefault') {
      const specifier = moduleRequest.value
      for (const name of namesOf(file.imports.get(specifier), seen)) {
        if (name !== 'default' && !found.has(name)) found.set(name, { specifier, name, start })
      }
    } else {
      found.set(entry.exportName.name ?? 'default', linkOf(entry, imports))
    }
  }
  return found
}

function linkOf(entry: StaticExportEntry, imports: ReadonlyMap<string, Imported>): Exported {
  const { moduleRequest, importName, localName, start } = entry
  if (moduleRequest) return { specifier: moduleRequest.value, name: importName.name ?? undefined, start }
  const local = localName.name ?? DEFAULT_LOCAL
  return imports.get(local) ?? { local, start }
}

function namesOf(target: SourceFile | string | undefined, seen: Set<SourceFile>): Iterable<string> {
  if (typeof target === 'object') return gatherExports(target, seen).keys()
  return BUILT_IN_EXPORTS[target ?? ''] ?? []
}

function importedName({ importName }: StaticImportEntry): string | undefined {
  return importName.kind === 'Default' ? 'default' : (importName.name ?? undefined)
}
