import { existsSync, realpathSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { CAN_START_AHEAD, InterpreterPool } from '../classic/index.ts'
import { PROJECT_FILES } from '../config/settings.ts'
import type { ConfigFolder, Configuration } from '../config/types.ts'
import { describeProblem, LoadError, type Problem, problem, type Report } from '../events/problem.ts'
import { Sandbox } from '../mods/host/sandbox.ts'
import { defaultDataDir } from '../system/data-dir.ts'
import { checkEngineOptions, checkSessionOptions } from './check-options.ts'
import { reporter } from './listeners.ts'
import { hooksOf, type Loaded, load } from './load.ts'
import type { EngineOptions, SessionOptions, Settings } from './options.ts'
import { HookSession, type Parent } from './session.ts'
import type { Engine, HookInfo, PluginInfo } from './types.ts'

/** Loads plugins and settings. Rejects with a `LoadError`, listing every problem, if one that it names cannot load. */
export function createEngine(options: EngineOptions = {}): Promise<Engine> {
  return HookEngine.create(options)
}

/** For the commands that try hooks apart from their surroundings. */
export interface Instruments extends Pick<Parent, 'onReply'> {
  /** Changes which handlers and servers the engine starts with. */
  select?(configuration: Configuration): Configuration
}

export class HookEngine implements Engine {
  readonly #options: EngineOptions
  readonly #parent: Parent
  readonly #sessions = new Set<HookSession>()
  /** Sessions whose start has not settled. */
  readonly #starting = new Map<HookSession, Promise<void>>()
  #loaded: Loaded
  #rereading: Promise<unknown> = Promise.resolve()
  #closing: Promise<void> | undefined

  static async create(given: EngineOptions, { select, onReply }: Instruments = {}): Promise<HookEngine> {
    checkEngineOptions(given)
    const options = anchored(given)
    const sandbox = new Sandbox({ memoryBytes: options.sandboxMemoryBytes })
    try {
      const loaded = await load(options, sandbox)
      const configuration = select?.(loaded.configuration) ?? loaded.configuration
      return new HookEngine({ ...options, onReply }, sandbox, { ...loaded, configuration })
    } catch (error) {
      await sandbox.close()
      throw error
    }
  }

  private constructor(
    options: EngineOptions & Pick<Parent, 'dataDir' | 'onReply'>,
    sandbox: Sandbox,
    loaded: Loaded,
  ) {
    const report: Report = reporter(options.onProblem)
    this.#options = options
    this.#loaded = loaded
    this.#parent = {
      ...options,
      sandbox,
      interpreters: CAN_START_AHEAD && options.startAhead !== false ? new InterpreterPool() : undefined,
      report,
      reread: use => this.#reread(use),
      forget: session => this.#sessions.delete(session),
    }
    for (const each of loaded.problems) report(each)
  }

  get plugins(): PluginInfo[] {
    return this.#loaded.configuration.plugins.map(({ name, root, version, tier }) => ({
      name,
      root,
      version,
      tier,
    }))
  }

  /** What is in force now, for a command that must know the files behind it. */
  get loaded(): Loaded {
    return this.#loaded
  }

  get hooks(): HookInfo[] {
    return hooksOf(this.#loaded)
  }

  startSession(options: SessionOptions): Promise<HookSession> {
    return this.openSession(options, session => session.start())
  }

  /** A session whose start is up to `start`, for a command that fires one event alone. */
  async openSession(
    options: SessionOptions,
    start: (session: HookSession) => Promise<void>,
  ): Promise<HookSession> {
    this.#checkOpen()
    checkSessionOptions(options, this.#options.host)
    if (this.#options.discover && this.#options.trustProject) this.#reportOtherProject(options.cwd)
    const session = new HookSession(this.#parent, this.#loaded, options)
    const starting = session.open().then(() => start(session))
    this.#sessions.add(session)
    this.#starting.set(session, starting)
    try {
      await starting
      return session
    } catch (error) {
      await session.release()
      throw error
    } finally {
      this.#starting.delete(session)
    }
  }

  async reload(plugin?: string): Promise<readonly Problem[]> {
    this.#checkOpen()
    if (plugin !== undefined && !this.plugins.some(({ name }) => name === plugin))
      throw new TypeError(`No plugin named "${plugin}" is loaded.`)
    return this.#reread(async loaded => {
      await Promise.allSettled(this.#starting.values())
      const problems = await Promise.all(
        [...this.#sessions].map(session => session.adopt(loaded, plugin ? [plugin] : [])),
      )
      return problems.flat()
    })
  }

  report(problem: Problem): void {
    this.#parent.report(problem)
  }

  close(): Promise<void> {
    this.#closing ??= this.#close()
    return this.#closing
  }

  async #close(): Promise<void> {
    const starting = [...this.#starting].flatMap(([session, start]) => [session.release(), start])
    await Promise.allSettled([...starting, this.#rereading])
    await Promise.allSettled([...this.#sessions].map(session => session.end()))
    await this.#parent.sandbox.close()
  }

  /** One reading at a time, so that an older one never lands on top of a newer. */
  #reread(use: (loaded: Loaded) => Promise<readonly Problem[]>): Promise<readonly Problem[]> {
    const reading = this.#rereading.then(async () => {
      this.#checkOpen()
      const known = new Set(this.#loaded.problems.map(describeProblem))
      const loaded = await load(this.#options, this.#parent.sandbox)
      const fresh = loaded.problems.filter(each => !known.has(describeProblem(each)))
      // A slip while editing must not cost the guards that are running.
      if (fresh.some(({ severity }) => severity === 'error')) return fresh
      for (const each of fresh) this.#parent.report(each)
      this.#loaded = loaded
      return use(loaded)
    })
    this.#rereading = reading.catch(() => {})
    return reading.catch(error => (error instanceof LoadError ? error.problems : Promise.reject(error)))
  }

  /** A host that trusts "the project" may take that to mean each session's. */
  #reportOtherProject(cwd: string): void {
    const folder = resolve(cwd, '.claude')
    const file = PROJECT_FILES.map(name => join(folder, name)).find(path => existsSync(path))
    const isRead = ({ path }: ConfigFolder): boolean =>
      existsSync(path) && realpathSync(path) === realpathSync(folder)
    if (!file || this.#loaded.configuration.folders.some(isRead)) return
    const message = `This project's hooks are not read, because the engine's project is ${this.#options.projectDir}.`
    this.report(problem('project-not-read', { plugin: 'project', file, line: 0 }, message))
  }

  #checkOpen(): void {
    if (this.#closing) throw new Error('The engine is closed.')
  }
}

/** With absolute paths, so that a later reading finds the same files wherever the process has moved. */
function anchored(options: EngineOptions): EngineOptions & { dataDir: string } {
  const files = (given: Settings | readonly Settings[] = []): Settings[] =>
    [given].flat().map(each => (typeof each === 'string' ? resolve(each) : each))
  return {
    ...options,
    plugins: options.plugins?.map(each =>
      typeof each === 'string' ? resolve(each) : { ...each, path: resolve(each.path) },
    ),
    settings: files(options.settings),
    managedSettings: files(options.managedSettings),
    projectDir: resolve(options.projectDir ?? '.'),
    dataDir: resolve(options.dataDir ?? defaultDataDir()),
  }
}
