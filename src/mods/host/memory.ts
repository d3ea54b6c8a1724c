import { execFile } from 'node:child_process'
import { readFileSync } from 'node:fs'

const HAS_PROC = process.platform === 'linux'
const KIB = 1024

/** Elsewhere than on Linux each check starts a program. */
export const MEMORY_CHECK_MS = HAS_PROC ? 50 : 1000

/** Calls back with a process's resident memory, unless it is gone. Heap limits miss typed arrays; this does not. */
export function residentBytes(pid: number, listener: (bytes: number) => void): void {
  const give = (kibibytes: string | undefined): void =>
    listener(Number(kibibytes?.replace(/\D/g, '') ?? 0) * KIB)
  if (process.platform === 'win32') {
    const query = ['/fi', `pid eq ${pid}`, '/fo', 'csv', '/nh']
    execFile('tasklist', query, { windowsHide: true }, (_error, rows) =>
      give(/"([^"]+)"\s*$/.exec(rows)?.[1]),
    )
  } else if (!HAS_PROC) execFile('ps', ['-o', 'rss=', '-p', String(pid)], (_error, size) => give(size))
  else {
    try {
      give(/^VmRSS:(.*)/m.exec(readFileSync(`/proc/${pid}/status`, 'latin1'))?.[1])
    } catch {
      // It has exited, which its owner is about to hear.
    }
  }
}
