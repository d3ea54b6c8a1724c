import { statSync } from 'node:fs'

/** Remembers how files stand now. The function that it returns tells whether any has changed since. */
export function stampFiles(files: readonly string[]): () => boolean {
  const stamps = new Map(files.map(file => [file, stampOf(file)]))
  return () => [...stamps].some(([file, stamp]) => stampOf(file) !== stamp)
}

/** npm gives every file the same modification time, so the time of the last change of any kind counts. */
function stampOf(file: string): string {
  try {
    const stats = statSync(file, { throwIfNoEntry: false })
    return `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`
  } catch {
    return 'unreadable'
  }
}
