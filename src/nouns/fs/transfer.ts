import type { Stats } from 'node:fs'
import { constants, lstat, mkdir, rename, stat, writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import { unlessMissing } from '../../system/errors.ts'
import { PRIVATE_FOLDER } from '../../system/private-files.ts'
import type { Guards } from './guards.ts'
import { withFile } from './read.ts'
import { overwrite } from './write.ts'

export function copyFile(from: string, to: string, guards: Guards, signal: AbortSignal): Promise<void> {
  return withFile(from, constants.O_RDONLY, async source => {
    const stats = requireFile(from, await source.stat())
    const target = await unlessMissing(stat(to))
    if (target?.ino === stats.ino && target.dev === stats.dev) {
      throw new Error(`${from} and ${to} are the same file.`)
    }
    await guards.askToCopy(from, to, stats)
    await overwrite(to, async file => {
      await writeFile(file, source.createReadStream({ autoClose: false }), { signal })
      await file.utimes(stats.atimeMs / 1000, stats.mtimeMs / 1000)
    })
  })
}

export async function moveFile(from: string, to: string, guards: Guards): Promise<void> {
  const stats = requireFile(from, await lstat(from))
  const target = await unlessMissing(lstat(to))
  if (target) requireFile(to, target)
  await guards.askToRemove(from)
  await guards.askToCopy(from, to, stats)
  await mkdir(dirname(to), PRIVATE_FOLDER)
  await rename(from, to)
}

function requireFile(path: string, stats: Stats): Stats {
  if (!stats.isFile()) throw new Error(`${path} is not a regular file.`)
  return stats
}
