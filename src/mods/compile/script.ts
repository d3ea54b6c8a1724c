import { dirname } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Span } from 'oxc-parser'
import type { CompiledFile } from '../program.ts'
import { applyEdits, blank, type Edit } from './edits.ts'
import { DEFAULT_LOCAL, definitionOf, type Exported, exportsOf, importsOf } from './exports.ts'
import type { SourceFile } from './graph.ts'
import { HELPERS } from './oxc.ts'
import type { Unit } from './unit.ts'

/** The script's name for its `ModuleLink`. */
const LINK = 'module$link'
/** As long as `import.meta`, so that no column moves. */
const META = 'import$meta'

const EXPORT_DEFAULT = 'export default '
const DECLARES = /^export\s+(?:const|let|var|class|function|async)\b/
const NAMED_DEFAULT = /^export default (?:class|(?:async )?function\*?) (?!extends )[^\s({]/
const CONSTANT = /^(?:export (?:default )?)?(?:const|class|(?:async )?function\*?) ([^\s({=;]+)/gm

const constants = new WeakMap<Unit, ReadonlySet<string>>()

/**
 * A module as a classic script, for `realm/linker.ts`. The author's code keeps every line, column and name:
 * module syntax is blanked out and a preamble on the first line binds the imports, so no syntax tree is needed.
 */
export function toScript(file: SourceFile, inCycle: boolean, rewrites: readonly Edit[]): CompiledFile {
  const { path, unit } = file
  const imports = [...importsOf(file)]
  const getters = [...exportsOf(file)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, link]) => `[${JSON.stringify(name)}]: () => ${read(link)}`)
  // A constant is copied. What may change, or may not be set yet, is read on each use through `with`.
  const live = imports.filter(([, link]) => inCycle || mayChange(file, link))
  const copied = imports.filter(entry => !live.includes(entry))
  const preamble = [
    `(function (${LINK}) {`,
    unit.text.includes('import.meta') || unit.text.includes(META) ? `const ${META} = ${metaOf(path)};` : '',
    unit.text.includes(`${HELPERS}.`) ? `const ${HELPERS} = ${LINK}.helpers;` : '',
    live.length
      ? `with ({ __proto__: null, ${live.map(([local, link]) => `get ${local}() { return ${read(link)} }`)} })`
      : '',
    `return (async function () { 'use strict'; await ${LINK}.declare({ ${getters} });`,
    ...copied.map(([local, link]) => `const ${local} = ${read(link)};`),
  ]
  return {
    path,
    code: `${preamble.join(' ')}${withoutModuleSyntax(unit, rewrites)}\n})() })`,
    mappings: unit.mappings,
    imports: Object.fromEntries(
      Array.from(file.imports, ([specifier, to]) => [specifier, typeof to === 'string' ? to : to.path]),
    ),
  }
}

function read(link: Exported): string {
  if ('local' in link) return link.local
  const namespace = `${LINK}.from(${JSON.stringify(link.specifier)})`
  return link.name === undefined ? namespace : `${namespace}[${JSON.stringify(link.name)}]`
}

function metaOf(path: string): string {
  return JSON.stringify({ url: pathToFileURL(path).href, dir: dirname(path), file: path })
}

/** The transformer starts each top-level statement, and no other, at the start of a line. */
function mayChange(importer: SourceFile, link: Exported): boolean {
  const definition = definitionOf(importer, link)
  if (!definition || !('local' in definition) || definition.local === DEFAULT_LOCAL) return false
  const { unit } = definition.file
  const names =
    constants.get(unit) ?? new Set(Array.from(unit.text.matchAll(CONSTANT), ([, name = '']) => name))
  constants.set(unit, names)
  return !names.has(definition.local)
}

function withoutModuleSyntax({ text, record, statements }: Unit, rewrites: readonly Edit[]): string {
  const editsOf = ({ start, end }: Span): Edit[] => {
    const statement = text.slice(start, end)
    if (DECLARES.test(statement)) return [blank(text, { start, end: start + 'export'.length })]
    if (!statement.startsWith(EXPORT_DEFAULT)) return [blank(text, { start, end })]
    const keywords = { start, end: start + EXPORT_DEFAULT.length }
    if (NAMED_DEFAULT.test(statement)) return [blank(text, keywords)]
    return [
      { ...keywords, text: `const ${DEFAULT_LOCAL}=` },
      { start: end, end, text: ';' },
    ]
  }
  return applyEdits(text, [
    ...rewrites,
    ...statements.flatMap(editsOf),
    ...record.importMetas.map(({ start, end }) => ({ start, end, text: META })),
  ])
}
