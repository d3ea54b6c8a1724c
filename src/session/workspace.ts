import { resolve } from 'node:path'
import { messageOf } from '../events/data.ts'
import { type Problem, problem } from '../events/problem.ts'
import { isHeard, raiseClassic, reasonOf } from './classic.ts'
import type { Conversation } from './conversation.ts'
import type { Flight } from './flight.ts'
import { NOWHERE } from './listeners.ts'
import type { WorktreeOutcome } from './outcomes.ts'
import { type FileEvent, Watcher } from './watcher.ts'

/** ConfigChange's name for each kind of settings file. One that the caller named counts as the user's. */
const SOURCES: Readonly<Record<string, string>> = {
  user: 'user_settings',
  flag: 'user_settings',
  project: 'project_settings',
  local: 'local_settings',
  managed: 'policy_settings',
}

/** Reads the settings again for one session. Resolves to the errors that kept the old ones in force. */
export type ReloadSettings = () => Promise<readonly Problem[]>

/** The folder that a session works in, and the files that its hooks want to hear about. */
export class Workspace {
  readonly #conversation: Conversation
  readonly #reload: ReloadSettings
  readonly #files: Watcher
  readonly #settings: Watcher
  /** Settings files whose latest change a hook refused. */
  readonly #refused = new Set<string>()
  #watchPaths: readonly string[] = []
  /** Changes are told one at a time, in order. */
  #queue = Promise.resolve()

  constructor(conversation: Conversation, reload: ReloadSettings) {
    this.#conversation = conversation
    this.#reload = reload
    const failed = (error: unknown): void => this.#fail(error)
    this.#files = new Watcher((path, event) => this.#enqueue(() => this.#fileChanged(path, event)), failed)
    this.#settings = new Watcher(path => this.#enqueue(() => this.#settingsChanged(path)), failed)
    conversation.onWatchPaths = paths => {
      this.#watchPaths = paths
      return this.watch()
    }
  }

  /** Watches what some hook would hear about now, and nothing else. */
  async watch(): Promise<void> {
    const conversation = this.#conversation
    const { classic, configuration, cwd } = conversation
    const named = classic.handlersOn('FileChanged').flatMap(({ matcher = '' }) => matcher.split('|'))
    const files = [...named, ...this.#watchPaths].filter(Boolean).map(path => resolve(cwd, path))
    const settings = configuration.files.filter(({ kind }) => kind in SOURCES).map(({ file }) => file)
    await Promise.all([
      this.#files.watch(isHeard(conversation, 'FileChanged') ? files : []),
      this.#settings.watch(isHeard(conversation, 'ConfigChange') ? settings : []),
    ])
  }

  async changeCwd(path: string): Promise<void> {
    const conversation = this.#conversation
    const fields = { old_cwd: conversation.cwd, new_cwd: resolve(conversation.cwd, path) }
    if (fields.new_cwd === fields.old_cwd) return
    conversation.cwd = fields.new_cwd
    conversation.mods.setCwd(fields.new_cwd)
    await raiseClassic(conversation, 'CwdChanged', fields, {})
    await this.watch()
  }

  async createWorktree(name: string, flight: Flight): Promise<WorktreeOutcome> {
    const outcome = await raiseClassic(this.#conversation, 'WorktreeCreate', { name }, flight)
    if (outcome.blocked) return { deny: reasonOf(outcome) }
    return outcome.worktreePath ? { path: outcome.worktreePath } : {}
  }

  async close(): Promise<void> {
    await Promise.all([this.#files.close(), this.#settings.close()])
  }

  async #fileChanged(path: string, event: FileEvent): Promise<void> {
    await raiseClassic(this.#conversation, 'FileChanged', { file_path: path, event }, {})
  }

  async #settingsChanged(path: string): Promise<void> {
    const conversation = this.#conversation
    const { kind = 'user' } = conversation.configuration.files.find(({ file }) => file === path) ?? {}
    const outcome = await raiseClassic(
      conversation,
      'ConfigChange',
      { source: SOURCES[kind], file_path: path },
      {},
    )
    if (outcome.blocked && kind !== 'managed') this.#refused.add(path)
    else this.#refused.delete(path)

    // All files are read together, so reading them now would let a refused change in after all.
    const [refused] = this.#refused
    const isHeld = refused !== undefined && kind !== 'managed'
    const errors = isHeld ? [] : await this.#reload()
    for (const error of errors) conversation.report(error)
    if (!isHeld && errors.length === 0) return
    const why = isHeld ? `a ConfigChange hook refused the change to ${refused}` : 'the new ones have errors'
    const site = { ...NOWHERE, file: path }
    conversation.report(problem('settings-not-applied', site, `The old settings stay in force: ${why}.`))
  }

  #enqueue(tell: () => Promise<void>): void {
    this.#queue = this.#queue.then(tell).catch(error => this.#fail(error))
  }

  #fail(error: unknown): void {
    if (this.#conversation.closing.aborted) return
    this.#conversation.report(problem('watch-failed', NOWHERE, `Watching files failed: ${messageOf(error)}.`))
  }
}
