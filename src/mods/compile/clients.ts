import type { Edit } from './edits.ts'
import { exportsOf } from './exports.ts'
import { type Graph, positionOf, type SourceFile } from './graph.ts'
import type { Refusals } from './refusals.ts'
import type { Findings } from './scan/index.ts'

export interface Clients {
  /** By the text of the `module` prop. */
  readonly paths: Record<string, string>
  /** Where two files mean different modules by one text, the later has its text replaced by the path. */
  readonly rewrites: readonly (Edit & { readonly file: SourceFile })[]
}

/** Adds each `Client` module to the graph. */
export function addClients(graph: Graph, { clients }: Findings, refusals: Refusals): Clients {
  const paths = new Map<string, string>()
  const rewrites: (Edit & { file: SourceFile })[] = []
  for (const { file, module } of clients) {
    const client = graph.follow(file, module)
    if (!client || client.unit.faults.length) continue
    if (![...exportsOf(client).keys()].some(name => /^(default$|[A-Z])/.test(name))) {
      const fix = 'Give it a default export, or one whose name starts with a capital.'
      refusals.add('scan-client', positionOf(file, module), `'${module.value}' exports no component.`, fix)
    }
    const isTaken = (paths.get(module.value) ?? client.path) !== client.path
    if (isTaken)
      rewrites.push({ file, start: module.start, end: module.end, text: JSON.stringify(client.path) })
    paths.set(isTaken ? client.path : module.value, client.path)
  }
  return { paths: Object.fromEntries(paths), rewrites }
}
