import type { SourceFile } from './graph.ts'

/** The files that are in an import cycle or import one: those left when all that can run in order is taken away. */
export function entangledFiles(files: Iterable<SourceFile>): Set<SourceFile> {
  const entangled = new Set<SourceFile>()
  const ordered = new Set<SourceFile>()

  function visit(file: SourceFile): boolean {
    if (ordered.has(file)) return true
    if (entangled.has(file)) return false
    entangled.add(file)
    for (const target of file.imports.values()) {
      if (typeof target !== 'string' && !visit(target)) return false
    }
    entangled.delete(file)
    ordered.add(file)
    return true
  }

  for (const file of files) visit(file)
  return entangled
}
