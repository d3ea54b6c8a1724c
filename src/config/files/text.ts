import { existsSync, readFileSync, statSync } from 'node:fs'
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js'
import { isFields, messageOf } from '../../events/data.ts'
import { LIMITS } from '../../events/limits.ts'
import { FileError } from './document.ts'

/** Runs a file system call. What does not exist gives undefined; any other failure is a FileError. */
export function unlessAbsent<Result>(call: () => Result): Result | undefined {
  try {
    return call()
  } catch (error) {
    if (isFields(error) && (error.code === 'ENOENT' || error.code === 'ENOTDIR')) return undefined
    throw new FileError('file-unreadable', 0, `It cannot be read (${messageOf(error)}).`)
  }
}

/** The text of a configuration file, with any byte-order mark, or undefined if there is none. */
export function readText(file: string): string | undefined {
  const stats = unlessAbsent(() => statSync(file, { throwIfNoEntry: false }))
  if (!stats) return undefined
  // Reading a pipe or a device might never end.
  if (!stats.isFile()) throw new FileError('file-unreadable', 0, 'It is not a regular file.')
  if (stats.size > LIMITS.configFileBytes) {
    const limit = LIMITS.configFileBytes / 2 ** 20
    throw new FileError('file-over-limit', 0, `The file is over the limit of ${limit} MB.`)
  }
  const bytes = unlessAbsent(() => readFileSync(file))
  return bytes && new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { ignoreBOM: true }).decode(bytes)
}

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory()
}
