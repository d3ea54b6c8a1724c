import { once } from 'node:events'
import { basename } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { watch } from 'chokidar'
import { isSkippedFolder } from '../../testing/discover.ts'

/** An editor's save is often several writes. */
const SETTLE_MS = 50

/** What a run reads. A report or a log written into the folder must not start another run. */
const SOURCE = /\.(?:[cm]?[jt]sx?|wasm|sh|bash|py|rb)$|^(?:plugin|hooks)\.json$/

/** Calls `run` now and after each change to the plugin's sources, one run at a time, until the process is ended. */
export async function runOnChanges(dir: string, run: () => Promise<unknown>): Promise<never> {
  const watcher = watch(dir, {
    ignoreInitial: true,
    followSymlinks: false,
    ignored(path, stats) {
      const name = basename(path)
      if (path === dir || name === '.claude-plugin' || !stats) return false
      return stats.isDirectory() ? isSkippedFolder(name) : !SOURCE.test(name)
    },
  })
  let isStale = false
  watcher.on('all', () => {
    isStale = true
  })
  await once(watcher, 'ready')
  while (true) {
    isStale = false
    await run()
    process.stderr.write('\nWatching for changes. Press Ctrl-C to stop.\n')
    if (!isStale) await once(watcher, 'all')
    await setTimeout(SETTLE_MS)
  }
}
