import { constants, type FileHandle, open } from 'node:fs/promises'
import { PRIVATE_FILE } from '../../system/private-files.ts'
import type { Input } from '../answers.ts'
import { checkWhole, MAX_BYTES, MAX_BYTES_TEXT } from '../limits.ts'

type Range = Pick<Input<'fs.read'>, 'offset' | 'length'>

/** Opens `path` for `use`. Without O_NONBLOCK, a pipe with no other end would hold one of Node's threads for good. */
export async function withFile<T>(
  path: string,
  flags: number,
  use: (file: FileHandle) => Promise<T>,
): Promise<T> {
  const file = await open(path, flags | constants.O_NONBLOCK, PRIVATE_FILE)
  try {
    return await use(file)
  } finally {
    await file.close()
  }
}

export async function readBytes(path: string, { offset, length }: Range = {}): Promise<Buffer> {
  checkWhole('offset', offset, 0)
  checkWhole('length', length, 0, MAX_BYTES)
  const isRange = offset !== undefined || length !== undefined
  const bytes = await withFile(path, constants.O_RDONLY, async file => {
    if (isRange && !(await file.stat()).isFile())
      throw new Error(`${path} is not a file, so it has no ranges.`)
    return readUpTo(file, length ?? MAX_BYTES + 1, offset)
  })
  if (bytes.length <= MAX_BYTES) return bytes
  throw new Error(
    `${path} is over the limit of ${MAX_BYTES_TEXT}. Read it in parts, with \`offset\` and \`length\`.`,
  )
}

/** Reads to the end rather than by size, which is 0 for the files of /proc. */
async function readUpTo(file: FileHandle, most: number, start: number | undefined): Promise<Buffer> {
  if (most === 0) return Buffer.alloc(0)
  const stream = file.createReadStream({ start, end: (start ?? 0) + most - 1, autoClose: false })
  return Buffer.concat(await stream.toArray())
}
