import { existsSync } from 'node:fs'
import { dirname } from 'node:path'
import type { FSWatcher } from 'chokidar'
import { pathWithin } from '../system/paths.ts'

export type FileEvent = 'add' | 'change' | 'unlink'

/** An editor saves in several steps, and a hook should see only the last. */
const SETTLING = { stabilityThreshold: 50, pollInterval: 10 }

/** Watches a changing set of files, which need not exist yet. It never keeps the process alive. */
export class Watcher {
  readonly #watchers = new Map<string, FSWatcher>()
  readonly #onEvent: (path: string, event: FileEvent) => void
  readonly #onError: (error: unknown) => void
  #isClosed = false

  constructor(onEvent: (path: string, event: FileEvent) => void, onError: (error: unknown) => void) {
    this.#onEvent = onEvent
    this.#onError = onError
  }

  /** Resolves once every path is being watched, and no other. */
  async watch(paths: readonly string[]): Promise<void> {
    const dropped = [...this.#watchers.keys()].filter(path => !paths.includes(path))
    await Promise.all([...dropped.map(path => this.#drop(path)), ...paths.map(path => this.#add(path))])
  }

  async close(): Promise<void> {
    this.#isClosed = true
    await this.watch([])
  }

  async #add(path: string): Promise<void> {
    const { watch } = await import('chokidar')
    if (this.#isClosed || this.#watchers.has(path)) return
    // Given a file that does not exist, chokidar is ready before it watches. Given the folder above, it is not.
    const ignored = (other: string): boolean =>
      (pathWithin(other, path) ?? pathWithin(path, other)) === undefined
    const options = { ignored, persistent: false, ignoreInitial: true, awaitWriteFinish: SETTLING }
    const watcher = watch(existingFolderAbove(path), options)
    this.#watchers.set(path, watcher)
    for (const event of ['add', 'change', 'unlink'] as const)
      watcher.on(event, file => this.#onEvent(file, event))
    watcher.on('error', this.#onError)
    await new Promise<unknown>(resolve =>
      watcher.once('ready', () => resolve(undefined)).once('error', resolve),
    )
  }

  async #drop(path: string): Promise<void> {
    const watcher = this.#watchers.get(path)
    this.#watchers.delete(path)
    await watcher?.close()
  }
}

function existingFolderAbove(path: string): string {
  const folder = dirname(path)
  return existsSync(folder) || folder === path ? folder : existingFolderAbove(folder)
}
