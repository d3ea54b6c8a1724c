import { readdirSync } from 'node:fs'
import { join } from 'node:path'

/** Whether a folder of this name is left out of the search for tests. */
export function isSkippedFolder(name: string): boolean {
  return name === 'node_modules' || name.startsWith('.')
}

function testFilesIn(dir: string): string[] {
  return readdirSync(dir, { withFileTypes: true }).flatMap(entry => {
    const path = join(dir, entry.name)
    if (entry.isDirectory()) return isSkippedFolder(entry.name) ? [] : testFilesIn(path)
    return entry.isFile() && /\.test\.tsx?$/.test(entry.name) ? [path] : []
  })
}

/** Every `*.test.ts` and `*.test.tsx` under `dir`, in name order. Like Claude Code, it follows no links. */
export function findTestFiles(dir: string): string[] {
  return testFilesIn(dir).sort()
}
