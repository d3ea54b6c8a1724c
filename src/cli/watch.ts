import { basename } from 'node:path'
import { type FSWatcher, watch } from 'chokidar'
import { isSkippedFolder } from '../testing/discover.ts'

/** What loading reads. A report or a log written into the folder is no change to the plugin. */
const SOURCE = /\.(?:[cm]?[jt]sx?|wasm|sh|bash|py|rb)$|^(?:plugin|hooks)\.json$/

/** Watches the sources in each folder of `paths`, and each file of them. A write counts once it has rested. */
export function watchSources(paths: readonly string[], restMs: number): FSWatcher {
  return watch([...paths], {
    ignoreInitial: true,
    followSymlinks: false,
    awaitWriteFinish: { stabilityThreshold: restMs, pollInterval: restMs / 2 },
    ignored(path, stats) {
      const name = basename(path)
      if (paths.includes(path) || name === '.claude-plugin' || !stats) return false
      return stats.isDirectory() ? isSkippedFolder(name) : !SOURCE.test(name)
    },
  })
}
