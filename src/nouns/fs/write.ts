import type { Stats } from 'node:fs'
import { constants, type FileHandle, lstat, mkdir, realpath, rmdir, unlink } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import type { Fields } from '../../events/data.ts'
import { errorCode, unlessMissing } from '../../system/errors.ts'
import { withLock } from '../../system/lock.ts'
import { fileNameFor, PRIVATE_FOLDER } from '../../system/private-files.ts'
import { checkWhole } from '../limits.ts'
import { versionOf } from './inspect.ts'
import { withFile } from './read.ts'

const { O_CREAT, O_EXCL, O_NOFOLLOW, O_TRUNC, O_WRONLY } = constants

export interface Condition {
  readonly ifVersion: number
  /** Holds the locks, so that none is left in the user's folders. */
  readonly dataDir: string
}

/** Writes in place, so that the file keeps its mode, its owner and its links. */
export async function overwrite<T>(
  path: string,
  fill: (file: FileHandle) => Promise<T>,
  flags = 0,
): Promise<T> {
  await mkdir(dirname(path), PRIVATE_FOLDER)
  return withFile(path, O_WRONLY | O_CREAT | O_TRUNC | flags, fill)
}

export function writeIf(path: string, bytes: Buffer, condition: Condition): Promise<Fields> {
  return underLock(path, condition, async before => {
    if (before && !before.isFile()) throw new Error(`${path} is not a regular file, as \`ifVersion\` needs.`)
    if (versionOf(before) !== condition.ifVersion) return { isSet: false, version: versionOf(before) }
    const fill = async (file: FileHandle): Promise<Fields> => {
      await file.writeFile(bytes)
      await moveTimeOn(file, before)
      return { isSet: true, version: versionOf(await file.stat()) }
    }
    try {
      return await overwrite(path, fill, before ? O_NOFOLLOW : O_EXCL)
    } catch (error) {
      // A writer that takes no lock has just made it.
      if (before || errorCode(error) !== 'EEXIST') throw error
      return { isSet: false, version: versionOf(await lstat(path)) }
    }
  })
}

export async function remove(path: string): Promise<void> {
  await ((await lstat(path)).isDirectory() ? rmdir(path) : unlink(path))
}

export function removeIf(path: string, condition: Condition): Promise<Fields> {
  return underLock(path, condition, async before => {
    if (versionOf(before) !== condition.ifVersion) return { isDeleted: false, version: versionOf(before) }
    if (before) await remove(path)
    return { isDeleted: true, version: 0 }
  })
}

/** `path` with the links among its folders followed. It need not exist. */
export async function realName(path: string): Promise<string> {
  const folder = dirname(path)
  if (folder === path) return path
  return join((await unlessMissing(realpath(folder))) ?? (await realName(folder)), basename(path))
}

async function underLock<T>(
  path: string,
  { ifVersion, dataDir }: Condition,
  work: (before: Stats | undefined) => Promise<T>,
): Promise<T> {
  checkWhole('ifVersion', ifVersion, 0)
  const lock = join(dataDir, 'locks', fileNameFor(await realName(path)))
  return withLock(lock, async () => work(await unlessMissing(lstat(path))))
}

/** Two writes of one size within a tick of the volume's clock would otherwise share a version. */
async function moveTimeOn(file: FileHandle, before: Stats | undefined): Promise<void> {
  const { atime, mtimeMs } = await file.stat()
  if (before && mtimeMs <= before.mtimeMs) await file.utimes(atime, (before.mtimeMs + 1) / 1000)
}
