import { parse, resolve } from 'node:path'
import picomatch from 'picomatch'
import { pathWithin, withSlashes } from '../../system/paths.ts'
import { fitsWildcard, withinLimit } from '../patterns.ts'

/** What the paths in a rule start from. */
interface Folders {
  readonly cwd: string
  readonly project: string
  readonly home: string
}

/** As in a `.gitignore`, but without regard to case. */
const GLOB_OPTIONS = { dot: true, nocase: true, nobrace: true, noextglob: true, nonegate: true, posix: true }

/** Whether `pattern`, the inside of a rule such as `Write(…)`, covers `file`. Undefined when it is too slow to tell. */
export function fitsPath(pattern: string, file: string, folders: Folders): boolean | undefined {
  const path = resolve(folders.cwd, file)
  if (fitsWildcard(pattern, withSlashes(path))) return true
  const { base, glob } = anchor(pattern.replace(/(?<=.)\/$/, ''), folders, parse(path).root)
  const inside = pathWithin(base, path)
  if (inside === undefined) return false
  const literal = glob.replace(/[()|"]/g, '\\$&')
  // A folder's name covers all that is in it.
  const isMatch = picomatch(literal ? [literal, `${literal}/**`] : '**', GLOB_OPTIONS)
  return withinLimit(() => isMatch(inside))
}

function anchor(
  pattern: string,
  { cwd, project, home }: Folders,
  root: string,
): { base: string; glob: string } {
  const bases = { '//': root, '/': project, '~/': home, './': cwd }
  for (const [prefix, base] of Object.entries(bases)) {
    if (pattern.startsWith(prefix)) return { base, glob: pattern.slice(prefix.length) }
  }
  // A bare name is looked for at every depth.
  return { base: cwd, glob: pattern.includes('/') ? pattern : `**/${pattern}` }
}
