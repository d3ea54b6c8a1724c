import { readFileSync, realpathSync, statSync } from 'node:fs'
import { resolve } from 'node:path'
import type { Launch } from '../../system/process/child.ts'

/** What a process inherits from the host, and the host may change. */
const INHERITED = /^(?:Umask|Uid|Gid|Groups):.*/gm

/** A text that changes when anything does that an interpreter has taken in before its hold. */
export function stampOf({ env, cwd }: Launch, files: readonly string[]): string | undefined {
  try {
    const { dev, ino, mode } = statSync(cwd)
    return JSON.stringify([
      env,
      [cwd, realpathSync.native(cwd), dev, ino, mode],
      readFileSync('/proc/self/status', 'latin1').match(INHERITED),
      files.map(file => stampOfFile(resolve(cwd, file))),
    ])
  } catch {
    // What cannot be looked at cannot be vouched for.
    return undefined
  }
}

export function stampOfFile(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false })
  return stats ? `${stats.dev}:${stats.ino}:${stats.size}:${stats.ctimeMs}` : ''
}
