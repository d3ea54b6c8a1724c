// The log is a folder of numbered files. Writers append to the last one and start the next when it is full.
// Nothing is ever renamed, so any number of processes can write and follow without a lock.
import {
  appendFileSync,
  closeSync,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  rmSync,
} from 'node:fs'
import { join, resolve } from 'node:path'
import { defaultDataDir } from '../../system/data-dir.ts'
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../../system/private-files.ts'

const SEGMENTS = 4
const NEWLINE = 0x0a

export function auditFolder(dataDir = defaultDataDir()): string {
  return resolve(dataDir, 'audit')
}

export function segmentFile(folder: string, serial: number): string {
  return join(folder, `${String(serial).padStart(6, '0')}.jsonl`)
}

/** Oldest first. */
export function serialsIn(folder: string): number[] {
  const names = readdirSync(folder).filter(name => /^\d{6,15}\.jsonl$/.test(name))
  return names.map(name => Number.parseInt(name, 10)).sort((a, b) => a - b)
}

/** Appends, in one write, the lines that `linesFor` gives for the segment that they will land in. */
export function append(folder: string, maxBytes: number, linesFor: (serial: number) => string): void {
  mkdirSync(folder, PRIVATE_FOLDER)
  const serials = serialsIn(folder)
  for (let serial = serials.at(-1) ?? 1; ; serial++) {
    const file = openSync(segmentFile(folder, serial), 'a+', PRIVATE_FILE)
    try {
      const { size } = fstatSync(file)
      if (size >= maxBytes / SEGMENTS) continue
      appendFileSync(file, `${isTorn(file, size) ? '\n' : ''}${linesFor(serial)}`)
    } finally {
      closeSync(file)
    }
    for (const old of serials.filter(each => each <= serial - SEGMENTS)) {
      rmSync(segmentFile(folder, old), { force: true })
    }
    return
  }
}

/** True after a writer died in mid-line. The next line must not be glued to what it left. */
function isTorn(file: number, size: number): boolean {
  const last = Buffer.alloc(1)
  return size > 0 && readSync(file, last, 0, 1, size - 1) === 1 && last[0] !== NEWLINE
}
