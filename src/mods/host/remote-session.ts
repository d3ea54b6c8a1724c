import { hears } from '../../chain/patterns.ts'
import type { Fields } from '../../events/data.ts'
import { LoadError, type Problem } from '../../events/problem.ts'
import type { HookStream } from '../../events/types/events.ts'
import { toPlain } from '../copy.ts'
import type { Mod } from '../program.ts'
import type { DispatchOptions, ModSession, ModSessionOptions } from '../session.ts'
import { toHookStream } from '../stream.ts'
import type { EngineHost, EngineSandbox, Listening, SentMod } from '../wire/protocol.ts'
import { Crossings } from './crossings.ts'
import { SandboxCrash, type SandboxProcess } from './process.ts'

const LOAD_ATTEMPTS = 2

export interface Connection {
  readonly process: SandboxProcess<EngineHost, EngineSandbox>
  /** Makes sure that the process has the mod's program. */
  send(mod: Mod): SentMod
  /** Forgets a plugin's crashes. */
  pardon(name: string): void
}

/** The host's handle on a session's world. After a crash it opens a new one when it is next needed. */
export class RemoteSession implements ModSession {
  mods: readonly Mod[]
  loadProblems: readonly Problem[] = []
  /** True while it opens or reloads. */
  isLoading = false
  isClosed = false
  /** Absent until its world is open, and after a crash. */
  connection: Connection | undefined
  lastCrash: Problem | undefined
  readonly crossings: Crossings = new Crossings(this)
  readonly #heard = new Map<string, boolean>()
  #listening: readonly Listening[] = []
  #opening: Promise<Connection> | undefined
  #started: Fields | undefined
  #cwd: string
  #hasWork = false

  constructor(
    readonly id: number,
    readonly options: ModSessionOptions,
    readonly connect: () => Connection,
    readonly onClose: () => void,
  ) {
    this.mods = options.mods
    this.#cwd = options.cwd
  }

  async open(): Promise<void> {
    if (this.mods.length === 0) return
    try {
      this.loadProblems = await this.#retrying(() => this.#load(this.connect()))
    } catch (error) {
      const crash = error instanceof SandboxCrash && this.lastCrash
      if (crash && this.mods.some(mod => mod.name === crash.plugin)) this.loadProblems = [crash]
      else {
        this.onClose()
        throw error
      }
    }
    this.mods = this.mods.filter(mod => !this.loadProblems.some(({ plugin }) => plugin === mod.name))
    // After a crash at load, the others still have to be loaded.
    if (!this.connection) {
      const earlier = this.loadProblems
      this.loadProblems = []
      await this.open()
      this.loadProblems = [...earlier, ...this.loadProblems]
    }
  }

  hears(event: string): boolean {
    let isHeard = this.#heard.get(event)
    if (isHeard === undefined) {
      isHeard = this.#listening.some(({ pattern, tier }) => hears(pattern, tier, event))
      this.#heard.set(event, isHeard)
    }
    return isHeard
  }

  async dispatch(event: string, input: Fields, options: DispatchOptions): Promise<unknown> {
    const result = this.crossings.dispatch(event, input, options)
    if (event === 'session.start') this.#started = toPlain(input)
    return result
  }

  stream(event: string, input: Fields, options: DispatchOptions): HookStream {
    return toHookStream(this.crossings.chunks(event, input, options))
  }

  async reload(mod: Mod): Promise<readonly Problem[]> {
    const problems = await this.#retrying(() => this.#swap(mod)).catch(error => {
      if (error instanceof SandboxCrash && this.lastCrash) return [this.lastCrash]
      throw error
    })
    if (problems.length > 0) return problems
    const isKnown = this.mods.some(({ name }) => name === mod.name)
    this.mods = isKnown ? this.mods.map(one => (one.name === mod.name ? mod : one)) : [...this.mods, mod]
    return []
  }

  async command(name: string, args: Fields): Promise<unknown> {
    const { process } = await this.ready()
    return process.hold(process.peer.ask('command', { session: this.id, name, args: toPlain(args) }))
  }

  setCwd(cwd: string): void {
    this.#cwd = cwd
    this.connection?.process.peer.tell('move', { session: this.id, cwd })
  }

  async finishWork(): Promise<void> {
    if (this.#hasWork) await this.command('finishWork', {}).catch(ignoreCrash)
  }

  async close(): Promise<void> {
    this.isClosed = true
    this.crossings.abortAll()
    await this.#opening?.catch(() => {})
    const process = this.connection?.process
    // If the process is gone, so is the world.
    await process?.hold(process.peer.ask('close', { session: this.id })).catch(() => {})
    this.connection = undefined
    this.onClose()
  }

  listen(hooks: readonly Listening[]): void {
    // While a world is being rebuilt, its hooks count as still there, so that no event slips by unheard.
    this.#listening = this.connection ? hooks : [...this.#listening, ...hooks]
    this.#heard.clear()
  }

  hear(topic: string, news: unknown): void {
    if (topic === 'work') this.#hasWork = true
    else this.options.onNews?.(topic, news)
  }

  onCrash(crash: Problem): void {
    const wasOpen = this.connection !== undefined || this.#opening !== undefined
    this.connection = undefined
    this.#hasWork = false
    this.lastCrash = crash
    if (wasOpen) this.options.report(crash)
  }

  /** The sandbox is shared, so a crash may be another session's doing. Only one that repeats is taken for this one's. */
  async #retrying<T>(work: () => Promise<T>): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      try {
        this.isLoading = true
        return await work()
      } catch (error) {
        if (!(error instanceof SandboxCrash) || attempt === LOAD_ATTEMPTS) throw error
      } finally {
        this.isLoading = false
      }
    }
  }

  async #swap(mod: Mod): Promise<readonly Problem[]> {
    const { process, send, pardon } = await this.ready()
    pardon(mod.name)
    return process.hold(
      process.peer.ask('reload', { session: this.id, mod: send(mod), started: this.#started }),
    )
  }

  async #load(connection: Connection): Promise<readonly Problem[]> {
    const { process, send } = connection
    const { surface, overrides, nouns, events, onSettled } = this.options
    const facts = {
      session: this.id,
      cwd: this.#cwd,
      surface,
      overrides,
      nouns,
      events,
      wantsCalls: onSettled !== undefined,
    }
    const opened = process.peer.ask('open', { ...facts, mods: this.mods.map(send), started: this.#started })
    return process.hold(
      opened.map(({ problems, hooks }) => {
        if (problems.length > 0 && this.#opening) return problems
        this.connection = connection
        this.listen(hooks)
        return problems
      }),
    )
  }

  async ready(): Promise<Connection> {
    if (this.isClosed) throw new Error('The session has ended.')
    if (this.connection) return this.connection
    this.#opening ??= this.#reopen().finally(() => {
      this.#opening = undefined
    })
    return this.#opening
  }

  /** A mod that ran before and will not load now would be a guard gone missing, so it fails the whole attempt. */
  async #reopen(): Promise<Connection> {
    const connection = this.connect()
    const problems = await this.#load(connection)
    if (problems.length === 0) return connection
    for (const one of problems) this.options.report(one)
    throw new LoadError(problems)
  }
}

function ignoreCrash(error: unknown): void {
  if (!(error instanceof SandboxCrash)) throw error
}
