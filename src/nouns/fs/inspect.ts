import { createHash } from 'node:crypto'
import type { Dirent, Stats } from 'node:fs'
import { lstat, readdir, realpath, stat } from 'node:fs/promises'
import { join } from 'node:path'
import type { Fields } from '../../events/data.ts'
import { unlessMissing } from '../../system/errors.ts'

export async function describePath(path: string, resolves: boolean): Promise<Fields> {
  const own = await lstat(path)
  const isLink = own.isSymbolicLink()
  const target = isLink ? await stat(path).catch(() => undefined) : own
  const { size, mtimeMs } = target ?? own
  const facts = { kind: kindOf(target ?? own), size, mtimeMs, isLink, version: versionOf(own) }
  return resolves && target ? { ...facts, realPath: await realpath(path) } : facts
}

export async function listFolder(path: string): Promise<Fields[]> {
  const entries = await readdir(path, { withFileTypes: true })
  entries.sort((a, b) => (a.name < b.name ? -1 : 1))
  return Promise.all(
    entries.map(async entry => {
      const { name } = entry
      const stats = entry.isFile() ? await unlessMissing(lstat(join(path, name))) : undefined
      const { size = 0, mtimeMs = 0 } = stats ?? {}
      return { name, kind: kindOf(entry), size, mtimeMs, isLink: entry.isSymbolicLink() }
    }),
  )
}

/** What a name stands at, for `ifVersion`: 0 when it is missing, else a number made from its size and times. */
export function versionOf(stats: Stats | undefined): number {
  if (stats === undefined) return 0
  const { ino, size, mtimeMs, ctimeMs } = stats
  return createHash('sha256').update(`${ino} ${size} ${mtimeMs} ${ctimeMs}`).digest().readUIntBE(0, 6) + 1
}

function kindOf(entry: Stats | Dirent): string {
  if (entry.isFile()) return 'file'
  return entry.isDirectory() ? 'dir' : 'other'
}
