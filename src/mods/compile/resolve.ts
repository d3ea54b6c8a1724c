import { statSync } from 'node:fs'
import { dirname, extname, join, resolve } from 'node:path'
import { LANGUAGES } from './transform.ts'

/** TypeScript has an import name the file that it would emit. */
const WRITTEN_AS: Readonly<Record<string, readonly string[]>> = {
  '.js': ['.ts', '.tsx'],
  '.jsx': ['.tsx'],
  '.mjs': ['.mts'],
  '.cjs': ['.cts'],
}

export function isRelative(specifier: string): boolean {
  return /^\.\.?(\/|$)/.test(specifier)
}

/** The file that a relative specifier means. */
export function findFile(importer: string, specifier: string): string | undefined {
  for (const path of candidates(resolve(dirname(importer), specifier))) {
    if (isFile(path)) return path
  }
  return undefined
}

function* candidates(path: string): Generator<string> {
  const suffix = extname(path)
  if (suffix) yield path
  for (const written of WRITTEN_AS[suffix] ?? []) yield path.slice(0, -suffix.length) + written
  for (const added of Object.keys(LANGUAGES)) yield path + added
  for (const added of Object.keys(LANGUAGES)) yield join(path, `index${added}`)
}

function isFile(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false
  } catch {
    // A path through a file, or a name that is too long.
    return false
  }
}
