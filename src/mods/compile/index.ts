import { createHash } from 'node:crypto'
import type { Program, Scan } from '../program.ts'
import { entangledFiles } from './cycles.ts'
import { refuseMissingExports } from './exports.ts'
import { Graph } from './graph.ts'
import { type InlineSource, inlineUnit } from './inline.ts'
import { Refusals } from './refusals.ts'
import { toScript } from './script.ts'

export interface ModSource {
  /** The plugin's name, for problems. */
  readonly name: string
  /** The plugin's folder. Nothing outside it may be imported. */
  readonly root: string
  /** The absolute path of the hooks module. */
  readonly entry: string
}

const NOTHING_SCANNED: Scan = { hooks: [], bypasses: [], uses: { events: [], calls: [] } }

/** Compiles and scans a plugin's hooks module. Throws a `LoadError` with every problem. */
export function compileMod({ name, root, entry }: ModSource): Program {
  const refusals = new Refusals(name)
  const graph = new Graph(root, ['claude-code'], refusals)
  graph.read(entry)
  return toProgram(graph, entry, refusals)
}

/** Compiles and scans a plugin that a test writes inline. Throws a `LoadError` with every problem. */
export function compileInline(inline: InlineSource): Program {
  const refusals = new Refusals(inline.name)
  const graph = new Graph('', [], refusals)
  const { path, unit } = inlineUnit(inline)
  graph.add(path, unit)
  return toProgram(graph, path, refusals)
}

/** Compiles a test file and what it imports, with no scan. Throws a `LoadError` with every problem. */
export function compileTest({ root, entry }: Omit<ModSource, 'name'>): Program {
  const refusals = new Refusals('')
  const graph = new Graph(root, ['claude-code', 'claude-code/testing'], refusals)
  graph.read(entry)
  return toProgram(graph, entry, refusals)
}

function toProgram(graph: Graph, entry: string, refusals: Refusals): Program {
  refusals.throwIfAny()
  const sources = [...graph.files.values()]
  for (const file of sources) refuseMissingExports(file, refusals)
  refusals.throwIfAny()
  const entangled = entangledFiles(sources)
  const files = sources.map(file => toScript(file, entangled.has(file)))
  const id = createHash('sha256').update(JSON.stringify(files)).digest('base64url')
  return { id, entry, files, clients: {}, polyfills: [], scan: NOTHING_SCANNED }
}
