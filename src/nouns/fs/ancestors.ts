import { realpath, stat } from 'node:fs/promises'
import { dirname, isAbsolute, join, resolve } from 'node:path'
import type { Fields } from '../../events/data.ts'
import { unlessMissing } from '../../system/errors.ts'
import { pathWithin } from '../../system/paths.ts'
import type { Input } from '../answers.ts'
import type { SessionFacts } from '../facts.ts'
import type { Guards } from './guards.ts'
import { readInstructions } from './instructions.ts'
import { readBytes } from './read.ts'

const MAX_IMPORT_DEPTH = 5

interface Part {
  readonly path: string
  readonly content: string
}

/** The instruction files of the given names, from the file system's root downwards. */
export async function findAncestors(
  e: Input<'fs.ancestors'>,
  { cwd, root }: SessionFacts,
  guards: Guards,
): Promise<Fields[]> {
  for (const name of e.names) {
    if (name.endsWith('.md') && !isAbsolute(name) && !name.split(/[\\/]/).includes('..')) continue
    throw new Error(`"${name}" cannot name an instruction file. Give a relative .md name without "..".`)
  }
  const below = e.below === undefined ? undefined : resolve(cwd, e.below)
  const folders = foldersDownTo(e.of === undefined ? root : dirname(resolve(cwd, e.of)))
  const found: Fields[] = []
  for (const dir of folders.filter(each => below === undefined || isInside(below, each))) {
    for (const name of e.names) {
      const parts = await partsOf(join(dir, name), [dir, root], guards)
      if (parts.length > 0)
        found.push({ dir, name, content: parts.map(each => each.content).join('\n\n'), parts })
    }
  }
  return found
}

/** A file and what it imports. Imports stay inside `bounds`, or a cloned project could name a private key. */
async function partsOf(file: string, bounds: readonly string[], guards: Guards): Promise<Part[]> {
  const parts: Part[] = []
  const seen = new Set<string>()
  const visit = async (path: string, depth: number): Promise<void> => {
    const real = await unlessMissing(realpath(path))
    if (real === undefined || seen.has(real) || !(await stat(real)).isFile()) return
    if (depth > 0 && !(await isInsideAny(bounds, real))) return
    seen.add(real)
    const text = new TextDecoder().decode(await readBytes(real))
    await guards.askToRead(path, text)
    const { content, imports } = readInstructions(text)
    if (content.trim() !== '') parts.push({ path, content })
    if (depth === MAX_IMPORT_DEPTH) return
    for (const each of imports) await visit(resolve(dirname(path), each), depth + 1)
  }
  await visit(file, 0)
  return parts
}

function foldersDownTo(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [...foldersDownTo(dirname(folder)), folder]
}

async function isInsideAny(folders: readonly string[], real: string): Promise<boolean> {
  return (await Promise.all(folders.map(each => realpath(each)))).some(each => isInside(each, real))
}

/** Strictly inside: the folder itself is the empty path. */
function isInside(folder: string, path: string): boolean {
  return Boolean(pathWithin(folder, path))
}
