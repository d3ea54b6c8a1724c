import { createHash } from 'node:crypto'
import { mkdir, open } from 'node:fs/promises'
import { dirname, resolve } from 'node:path'

export const PRIVATE_FILE = 0o600
export const PRIVATE_FOLDER = { recursive: true, mode: 0o700 } as const

/** A readable file name that no other text gets, even where the file system ignores case. */
export function fileNameFor(text: string): string {
  const readable = (text.toLowerCase().match(/[a-z0-9]+/g) ?? ['x']).join('-').slice(0, 40)
  // UTF-8 would turn every lone surrogate into the same character.
  return `${readable}-${createHash('sha256').update(text, 'utf16le').digest('hex').slice(0, 32)}`
}

/** Resolves once the bytes are on the disk. The file's name is not, until `syncFolder`. */
export async function writeSynced(file: string, flags: string, content: string | Buffer): Promise<void> {
  const handle = await open(file, flags, PRIVATE_FILE)
  try {
    await handle.writeFile(content)
    await handle.sync()
  } finally {
    await handle.close()
  }
}

export async function syncFolder(folder: string): Promise<void> {
  // Windows cannot open a folder to flush it.
  if (process.platform === 'win32') return
  const handle = await open(folder, 'r')
  await handle.sync().finally(() => handle.close())
}

/** Makes `folder` and its parents so that they outlast a power cut. */
export async function makeFolderSynced(folder: string): Promise<void> {
  const first = await mkdir(folder, PRIVATE_FOLDER)
  if (first === undefined) return
  for (let made = resolve(folder); made.startsWith(resolve(first)); made = dirname(made)) {
    await syncFolder(dirname(made))
  }
}
