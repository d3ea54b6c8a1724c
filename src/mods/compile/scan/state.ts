import type { CallExpression, Node } from 'oxc-parser'
import type { Fields } from '../../../events/data.ts'
import { definitionOf, importsOf } from '../exports.ts'
import type { SourceFile } from '../graph.ts'
import { definitionAt, isAssigned } from './functions.ts'
import type { NounCall, Scanner } from './scanner.ts'
import { scopesOf } from './scopes.ts'
import { callOf, keyOf, literalText, parentOf, valueAt } from './syntax.ts'

interface StateName {
  readonly plugin: string
  readonly key: string
}

type Written = Node | null | undefined
type Spelled = Readonly<Record<string, string | undefined>>

interface StateAccess {
  /** The argument that names the value. */
  readonly at: number
  /** The calls on `$` that it makes. */
  readonly makes: readonly string[]
  readonly reads?: true
  /** The argument that holds the options of a write. */
  readonly optionsAt?: number
}

const ACCESSES: Readonly<Record<string, StateAccess>> = {
  'state.get': { at: 0, makes: [], reads: true },
  'state.set': { at: 0, makes: [], optionsAt: 2 },
  atom: { at: 0, makes: [], reads: true },
  memberOf: { at: 0, makes: [], reads: true },
  derive: { at: 0, makes: [], reads: true },
  read: { at: 1, makes: ['state.get'], reads: true },
  update: { at: 1, makes: ['state.get', 'state.set'], reads: true, optionsAt: 3 },
}

/** The values that the module reads and writes, and the calls that 'claude-code' makes for it. */
export function scanState(
  scanner: Scanner,
  files: readonly SourceFile[],
): { state?: Fields; calls: string[] } {
  const reads: StateName[] = []
  const writes: StateName[] = []
  const kept: StateName[] = []
  const calls: string[] = []
  for (const { file, call, name } of [...scanner.calls, ...files.flatMap(libraryCalls)]) {
    const access = ACCESSES[name]
    if (!access) continue
    const names = namesIn(file, call.arguments[access.at], new Set())
    if (!names) {
      const message = `The plugin and key given to ${name} are not string literals, here or in a const of this file.`
      scanner.refuse(
        'scan-name',
        file,
        call,
        message,
        "Write { plugin: 'name', key: 'name' }; only id may be computed.",
      )
      continue
    }
    calls.push(...access.makes)
    if (access.reads) reads.push(...names)
    if (access.optionsAt === undefined) continue
    writes.push(...names)
    const lasts = valueAt(call.arguments[access.optionsAt], 'lasts')
    if (literalText(lasts) === 'transcript') kept.push(...names)
    else if (lasts) scanner.refuse('scan-name', file, lasts, "lasts can only be the literal 'transcript'.")
  }
  if (!reads.length && !writes.length) return { calls }
  return {
    calls,
    state: { reads: listed(reads), writes: listed(writes), ...(kept.length && { kept: listed(kept) }) },
  }
}

/** Every call of a function of 'claude-code', whether a hook reaches it or not. */
function libraryCalls(file: SourceFile): NounCall[] {
  return [...importsOf(file)].flatMap(([local, link]) => {
    const definition = definitionOf(file, link)
    if (!definition || !('builtIn' in definition)) return []
    const scopes = scopesOf(file.unit)
    const binding = scopes.topLevel(local)
    const calls = binding ? scopes.usesOf(binding).flatMap(use => callOf(use) ?? []) : []
    return calls.map(call => ({ file, call, name: definition.name }))
  })
}

/** The values that a reference, an atom, a derived value or a list of them stands for. */
function namesIn(file: SourceFile, written: Written, seen: ReadonlySet<Node>): StateName[] | undefined {
  const node = scopesOf(file.unit).throughConstant(written)
  if (!node || seen.has(node)) return undefined
  const inside = (inner: Written): StateName[] | undefined => namesIn(file, inner, new Set([...seen, node]))
  if (node.type === 'Identifier') return inside(node)
  if (node.type === 'CallExpression') return isLibraryCall(file, node) ? inside(node.arguments[0]) : undefined
  if (node.type === 'ArrayExpression') {
    const each = node.elements.map(inside)
    return each.every(names => names !== undefined) ? each.flat() : undefined
  }
  const { plugin, key } = fieldsIn(file, written, seen) ?? {}
  return plugin === undefined || key === undefined ? undefined : [{ plugin, key }]
}

/** The keys of an object literal, through its spreads, each with its text if that is a literal. */
function fieldsIn(file: SourceFile, written: Written, seen: ReadonlySet<Node>): Spelled | undefined {
  const node = scopesOf(file.unit).throughConstant(written)
  if (node?.type !== 'ObjectExpression' || seen.has(node) || isRewritten(file, written)) return undefined
  const parts = node.properties.map(property => {
    if (property.type === 'SpreadElement') return fieldsIn(file, property.argument, new Set([...seen, node]))
    const key = keyOf(property)
    return key === undefined ? undefined : { [key]: literalText(property.value) }
  })
  return parts.includes(undefined) ? undefined : Object.assign({}, ...parts)
}

function isLibraryCall(file: SourceFile, call: CallExpression): boolean {
  return 'builtIn' in (definitionAt(file, call.callee) ?? {})
}

/** Whether `node` names a const whose fields are assigned somewhere. */
function isRewritten(file: SourceFile, node: Written): boolean {
  const scopes = scopesOf(file.unit)
  const binding = node?.type === 'Identifier' ? scopes.resolve(node) : undefined
  if (!binding) return false
  return scopes.usesOf(binding).some(use => {
    const parent = parentOf(use)
    return parent.type === 'MemberExpression' && parent.object === use && isAssigned(parent)
  })
}

function listed(names: readonly StateName[]): StateName[] {
  const byText = new Map(names.map(name => [`${name.plugin}\0${name.key}`, name]))
  return [...byText].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, name]) => name)
}
