import { existsSync, realpathSync } from 'node:fs'
import type { FSWatcher } from 'chokidar'
import { selects } from '../../../chain/patterns.ts'
import { messageOf } from '../../../events/data.ts'
import { LoadError, type Problem } from '../../../events/problem.ts'
import type { DispatchRecord } from '../../../events/record.ts'
import { createEngine } from '../../../session/engine.ts'
import type { CommandInfo, ToolInfo } from '../../../session/host.ts'
import type { Engine, HookInfo, Session } from '../../../session/types.ts'
import { pathWithin } from '../../../system/paths.ts'
import { watchSources } from '../../watch.ts'
import type { Playground } from '../playground.ts'
import { USUAL_TOOLS } from '../prompt/line.ts'
import { hostOf } from './host.ts'
import { MODEL_NAME } from './script.ts'

/** An editor's save is often several writes. */
const REST_MS = 10

/** Keeps a session running on the latest version that loads. */
export class Runner {
  engine: Engine | undefined
  session: Session | undefined
  hooks: readonly HookInfo[] = []
  commands: readonly CommandInfo[] = []
  /** Those that mods have added. */
  tools: readonly ToolInfo[] = []
  /** Why the files on disk are not what runs. */
  errors: readonly Problem[] = []
  reloads = 0
  /** Settles once no start or reload is under way. They run one at a time. */
  ready: Promise<void> = Promise.resolve()
  readonly #playground: Playground
  readonly #watched: string[] = []
  readonly #watchers: FSWatcher[] = []
  /** The saved files whose version does not run yet. */
  readonly #unloaded = new Set<string>()
  #isReloadDue = false
  #isClosed = false

  constructor(playground: Playground) {
    this.#playground = playground
  }

  /** The session, for what cannot do without one. */
  get live(): Session {
    if (!this.session) throw new Error('No session is running. It starts once the plugin loads.')
    return this.session
  }

  begin(): Promise<void> {
    return this.#queue(() => this.#watch(this.#playground.setup.watched).finally(() => this.#start()))
  }

  restart(): Promise<void> {
    return this.#queue(() => this.#start())
  }

  isHooked(event: string, component?: string): boolean {
    return this.hooks.some(hook => selects(hook.event, event) && (hook.component ?? component) === component)
  }

  async close(): Promise<void> {
    this.#isClosed = true
    await this.engine?.close()
    await this.ready
    await Promise.all([this.engine?.close(), ...this.#watchers.map(watcher => watcher.close())])
  }

  async #watch(paths: readonly string[]): Promise<void> {
    const fresh = [...new Set(paths)]
      .filter(path => existsSync(path))
      .map(path => realpathSync(path))
      .filter(path => this.#watched.every(known => pathWithin(known, path) === undefined))
    if (fresh.length === 0) return
    const watcher = watchSources(fresh, REST_MS)
      .on('all', (_change, path) => this.#onSave(path))
      .on('error', error =>
        this.#playground.transcript.note(`Saves may go unseen: ${messageOf(error)}`, 'bad'),
      )
    this.#watched.push(...fresh)
    this.#watchers.push(watcher)
    await new Promise<void>(resolve => watcher.once('ready', resolve))
  }

  #queue(work: () => Promise<unknown>): Promise<void> {
    this.ready = this.ready.then(async () => {
      try {
        if (!this.#isClosed) await work()
      } catch (error) {
        if (error instanceof LoadError) this.errors = error.problems
        else this.#playground.transcript.note(messageOf(error), 'bad')
      }
      this.#playground.changed()
    })
    return this.ready
  }

  /** The old session ends only once the files are known to load. */
  async #start(): Promise<void> {
    const playground = this.#playground
    const { setup, transcript } = playground
    const engine = await createEngine({
      ...setup.options,
      host: hostOf(playground),
      onProblem: problem => transcript.report(problem),
      onRecord: record => this.#onRecord(record),
    })
    const old = this.engine
    if (old) playground.agent.interrupt()
    this.session = undefined
    this.engine = engine
    await old?.close()
    if (this.#isClosed) return
    if (old) transcript.note('A new session has started.')
    playground.notices.statuses.clear()
    this.hooks = engine.hooks
    // What was discovered is known only now.
    await this.#watch(engine.plugins.map(({ root }) => root))
    await this.#watch(engine.hooks.map(({ file }) => file))
    this.session = await engine.startSession({ cwd: setup.cwd, surface: 'terminal', modelName: MODEL_NAME })
    for (const text of this.session.context) transcript.note(`For the model: ${text}`)
    playground.attach(this.session)
    this.errors = []
    await this.#listOffers()
  }

  #onSave(path: string): void {
    this.#unloaded.add(path)
    if (this.#isReloadDue) return
    this.#isReloadDue = true
    void this.#queue(() => {
      this.#isReloadDue = false
      return this.#reload()
    })
  }

  /** Only the mods whose files changed lose their module state. */
  async #reload(): Promise<void> {
    const { engine, session } = this
    if (!engine || !session) return this.#start()
    const saved = [...this.#unloaded]
    const names = engine.plugins
      .filter(({ root }) => saved.some(path => pathWithin(realpathSync(root), path) !== undefined))
      .map(({ name }) => name)
    for (const name of names.length > 0 ? names : [undefined]) {
      const problems = await engine.reload(name)
      this.errors = problems.filter(({ severity }) => severity === 'error')
      if (this.errors.length > 0) return
    }
    if (!this.#isReloadDue) this.#unloaded.clear()
    // A plugin that was renamed, or that has its first mod or lost its last, cannot be swapped.
    if (modsOf(engine.hooks) !== modsOf(this.hooks)) await this.#start()
    else this.hooks = engine.hooks
    this.reloads++
    await this.#listOffers()
  }

  #onRecord(record: DispatchRecord): void {
    if (this.#playground.dispatches.add(record)) this.#playground.changed()
    if (record.event === 'command.register' || record.event === 'tool.register')
      void this.#queue(() => this.#listOffers())
  }

  async #listOffers(): Promise<void> {
    if (!this.session) return
    const [commands, tools] = await Promise.all([this.session.listCommands(), this.session.listTools()])
    this.commands = commands
    this.tools = tools.filter(({ name }) => !USUAL_TOOLS.includes(name))
  }
}

function modsOf(hooks: readonly HookInfo[]): string {
  return [...new Set(hooks.filter(({ kind }) => kind === 'mod').map(({ plugin }) => plugin))].join('\n')
}
