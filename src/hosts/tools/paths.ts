// Hosts accept several spellings of a path. A guard must be shown the file that will really be opened.
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'

/** pi expands `~` and takes file URLs. */
export function piPath(cwd: string, path: string): string {
  if (path === '~' || path.startsWith('~/')) return join(homedir(), path.slice(1))
  return resolve(cwd, withoutFileScheme(path))
}

/** Gemini CLI drops NULs and the `@` of a mention, takes file URLs, and decodes percent escapes. */
export function geminiPath(cwd: string, given: string): string {
  const path = given.replaceAll('\0', '')
  const [first = ''] = path.split(/[\\/]/)
  const isMention = path.startsWith('@') && !existsSync(resolve(cwd, first))
  return resolve(decoded(resolve(cwd, withoutFileScheme(isMention ? path.replace(/^@[\\/]*/, '') : path))))
}

function withoutFileScheme(path: string): string {
  return path.startsWith('file://') ? fileURLToPath(path) : path
}

function decoded(path: string): string {
  try {
    return decodeURIComponent(path)
  } catch {
    return path
  }
}
