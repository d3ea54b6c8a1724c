import { dirname } from 'node:path'
import type { Program, Scan } from '../program.ts'
import { readBinaries } from './binaries.ts'
import { addClients, type Clients } from './clients.ts'
import { entangledFiles } from './cycles.ts'
import { refuseMissingExports } from './exports.ts'
import { Graph, type SourceFile } from './graph.ts'
import { type InlineSource, inlineUnit } from './inline.ts'
import { Refusals } from './refusals.ts'
import { type Findings, scanModule } from './scan/index.ts'
import { toScript } from './script.ts'

export interface ModSource {
  /** The plugin's name, for problems. */
  readonly name: string
  /** The plugin's folder. Nothing outside it may be imported. */
  readonly root: string
  /** The absolute path of the hooks module. */
  readonly entry: string
}

/** A compiled mod, with the syntax that the scan read. */
export interface Analysis extends Findings {
  readonly program: Program
  readonly files: readonly SourceFile[]
}

const NOTHING_SCANNED: Scan = { hooks: [], bypasses: [], uses: { events: [], calls: [] } }

/** Compiles and scans a plugin's hooks module. Throws a `LoadError` with every problem. */
export function compileMod(source: ModSource): Program {
  return analyzeMod(source).program
}

/** `compileMod`, for a caller that goes on to inspect the hooks. */
export function analyzeMod({ name, root, entry }: ModSource): Analysis {
  const refusals = new Refusals(name)
  const graph = new Graph(root, ['claude-code'], refusals)
  return analyze(graph, graph.read(entry) ?? refusals.throw(), refusals)
}

/** Compiles and scans a plugin that a test writes inline. Throws a `LoadError` with every problem. */
export function compileInline(inline: InlineSource): Program {
  const refusals = new Refusals(inline.name)
  const { path, unit } = inlineUnit(inline)
  const graph = new Graph(dirname(path), [], refusals)
  return analyze(graph, graph.add(path, unit), refusals).program
}

/** Compiles a test file and what it imports, with no scan. Throws a `LoadError` with every problem. */
export function compileTest({ root, entry }: Omit<ModSource, 'name'>): Program {
  const refusals = new Refusals('')
  const graph = new Graph(root, ['claude-code', 'claude-code/testing'], refusals)
  graph.read(entry)
  return { ...emit(graph, refusals), entry, clients: {}, scan: NOTHING_SCANNED }
}

function analyze(graph: Graph, entry: SourceFile, refusals: Refusals): Analysis {
  const files = [...graph.files.values()]
  // Where a file is missing or broken, a scan would only blame its callers.
  if (!graph.isWhole) refusals.throw()
  const findings = scanModule(entry, files, refusals)
  const { paths: clients, rewrites } = addClients(graph, findings, refusals)
  const binaries = readBinaries(graph.root, findings.calls, refusals)
  const emitted = emit(graph, refusals, rewrites)
  const id = [emitted.id, ...Object.values(binaries).map(({ stamp }) => stamp)].join('\n')
  const program = { ...emitted, id, entry: entry.path, clients, binaries, scan: findings.scan }
  return { ...findings, program, files }
}

function emit(
  graph: Graph,
  refusals: Refusals,
  rewrites: Clients['rewrites'] = [],
): Pick<Program, 'id' | 'files' | 'polyfills'> {
  const sources = [...graph.files.values()]
  if (graph.isWhole) for (const file of sources) refuseMissingExports(file, refusals)
  if (refusals.count) refusals.throw()
  const entangled = entangledFiles(sources)
  const files = sources.map(file =>
    toScript(
      file,
      entangled.has(file),
      rewrites.filter(edit => edit.file === file),
    ),
  )
  const id = sources.map(({ path, unit }) => `${unit.serial}:${path}`).join('\n')
  const polyfills = [...new Set(sources.flatMap(({ unit }) => unit.polyfills))]
  return { id, files, polyfills }
}
