import { once } from 'node:events'
import { setTimeout } from 'node:timers/promises'
import { watchSources } from '../watch.ts'

/** An editor's save is often several writes. */
const SETTLE_MS = 50

/** Calls `run` now and after each change to the plugin's sources, one run at a time, until the process is ended. */
export async function runOnChanges(dir: string, run: () => Promise<unknown>): Promise<never> {
  const watcher = watchSources([dir], SETTLE_MS)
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
