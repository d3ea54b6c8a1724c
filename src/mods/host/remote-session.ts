import { Cancel } from '../../chain/cancel.ts'
import { Future } from '../../chain/future.ts'
import type { Scope } from '../../chain/hook.ts'
import { hears } from '../../chain/patterns.ts'
import { Pipe, type Sink } from '../../chain/pipe.ts'
import type { Fields } from '../../events/data.ts'
import { ENGINE } from '../../events/origin.ts'
import { LoadError, type Problem, problem } from '../../events/problem.ts'
import { rowOf } from '../../events/table.ts'
import type { HookStream } from '../../events/types/events.ts'
import { unjudged } from '../../events/unjudged.ts'
import { LimitError, toPlain } from '../copy.ts'
import type { Mod } from '../program.ts'
import type { DispatchOptions, ModSession, ModSessionOptions } from '../session.ts'
import { toHookStream } from '../stream.ts'
import type { Line } from '../wire/peer.ts'
import type { EngineHost, EngineSandbox, Listening, SentMod } from '../wire/protocol.ts'
import { answer, isAsyncIterable, LazyArrival, toPromise } from './answer.ts'
import { SandboxCrash, type SandboxProcess } from './process.ts'

const FROM_ENGINE: Scope = { origin: ENGINE, stack: [] }
const LOAD_ATTEMPTS = 2

export interface Connection {
  readonly process: SandboxProcess<EngineHost, EngineSandbox>
  /** Makes sure that the process has the mod's program. */
  send(mod: Mod): SentMod
  /** Forgets a plugin's crashes. */
  pardon(name: string): void
}

/** A dispatch of the host's that is in the sandbox. */
interface Ticket {
  readonly event: string
  readonly input: Fields
  readonly options: DispatchOptions
  readonly cancel: Cancel
  /** What its core gave, by the number of the arrival. */
  readonly answers: Promise<unknown>[]
}

/** The host's handle on a session's world. After a crash it opens a new one when it is next needed. */
export class RemoteSession implements ModSession {
  mods: readonly Mod[]
  loadProblems: readonly Problem[] = []
  /** True while it opens or reloads. */
  isLoading = false
  readonly #tickets = new Map<number, Ticket>()
  readonly #heard = new Map<string, boolean>()
  #listening: readonly Listening[] = []
  #connection: Connection | undefined
  #opening: Promise<Connection> | undefined
  #lastCrash: Problem | undefined
  #started: Fields | undefined
  #cwd: string
  #lastTicket = 0
  #hasWork = false
  #isClosed = false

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
      const crash = error instanceof SandboxCrash && this.#lastCrash
      if (crash && this.mods.some(mod => mod.name === crash.plugin)) this.loadProblems = [crash]
      else {
        this.onClose()
        throw error
      }
    }
    this.mods = this.mods.filter(mod => !this.loadProblems.some(({ plugin }) => plugin === mod.name))
    // After a crash at load, the others still have to be loaded.
    if (!this.#connection) {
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
    const result = this.hears(event)
      ? this.#cross(event, input, options, new Cancel())
      : runCore(event, input, options)
    if (event === 'session.start') this.#started = toPlain(input)
    return result
  }

  stream(event: string, input: Fields, options: DispatchOptions): HookStream {
    return toHookStream(this.#chunks(event, input, options))
  }

  async reload(mod: Mod): Promise<readonly Problem[]> {
    const problems = await this.#retrying(() => this.#swap(mod)).catch(error => {
      if (error instanceof SandboxCrash && this.#lastCrash) return [this.#lastCrash]
      throw error
    })
    if (problems.length > 0) return problems
    const isKnown = this.mods.some(({ name }) => name === mod.name)
    this.mods = isKnown ? this.mods.map(one => (one.name === mod.name ? mod : one)) : [...this.mods, mod]
    return []
  }

  async command(name: string, args: Fields): Promise<unknown> {
    const { process } = await this.#ready()
    return process.hold(process.peer.ask('command', { session: this.id, name, args: toPlain(args) }))
  }

  setCwd(cwd: string): void {
    this.#cwd = cwd
    this.#connection?.process.peer.tell('move', { session: this.id, cwd })
  }

  async finishWork(): Promise<void> {
    if (this.#hasWork) await this.command('finishWork', {}).catch(ignoreCrash)
  }

  async close(): Promise<void> {
    this.#isClosed = true
    for (const { cancel } of this.#tickets.values()) cancel.abort()
    await this.#opening?.catch(() => {})
    const process = this.#connection?.process
    // If the process is gone, so is the world.
    await process?.hold(process.peer.ask('close', { session: this.id })).catch(() => {})
    this.#connection = undefined
    this.onClose()
  }

  arrive({ ticket, number, input }: Parameters<EngineHost['arrive']>[0], line: Line): Future {
    const held = this.#tickets.get(ticket)
    if (!held) throw new Error('The event is over.')
    // The sandbox's own word of an abort would come too late to keep a tool from starting.
    held.cancel.onAbort(() => line.cancel.abort())
    const { core, scope = FROM_ENGINE } = held.options
    const { raw, plain } = answer(
      core,
      new LazyArrival(held.event, input ?? held.input, scope, line.cancel),
      line,
    )
    held.answers[number] = raw
    return plain
  }

  serve({ event, input, scope }: Parameters<EngineHost['serve']>[0], line: Line): Future {
    return answer(this.options.serve, new LazyArrival(event, input, scope, line.cancel), line).plain
  }

  listen(hooks: readonly Listening[]): void {
    // While a world is being rebuilt, its hooks count as still there, so that no event slips by unheard.
    this.#listening = this.#connection ? hooks : [...this.#listening, ...hooks]
    this.#heard.clear()
  }

  hear(topic: string, news: unknown): void {
    if (topic === 'work') this.#hasWork = true
    else this.options.onNews?.(topic, news)
  }

  onCrash(crash: Problem): void {
    const wasOpen = this.#connection !== undefined || this.#opening !== undefined
    this.#connection = undefined
    this.#hasWork = false
    this.#lastCrash = crash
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
    const { process, send, pardon } = await this.#ready()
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
        this.#connection = connection
        this.listen(hooks)
        return problems
      }),
    )
  }

  async #ready(): Promise<Connection> {
    if (this.#isClosed) throw new Error('The session has ended.')
    if (this.#connection) return this.#connection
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

  async #cross(
    event: string,
    input: Fields,
    options: DispatchOptions,
    cancel: Cancel,
    sink?: Sink,
  ): Promise<unknown> {
    const { signal, scope, notes, skipsUsers, boundMs } = options
    const ticket = ++this.#lastTicket
    const answers: Promise<unknown>[] = []
    const abort = (): void => cancel.abort()
    signal?.throwIfAborted()
    signal?.addEventListener('abort', abort)
    this.#tickets.set(ticket, { event, input, options, cancel, answers })

    let reply: ReturnType<EngineSandbox['dispatch']>
    try {
      const { process } = (!this.#isClosed && this.#connection) || (await this.#ready())
      const wantsNotes = notes !== undefined
      const request = {
        session: this.id,
        ticket,
        event,
        input: toPlain(input),
        scope,
        wantsNotes,
        skipsUsers,
        boundMs,
      }
      reply = await process.hold(process.peer.ask('dispatch', request, { cancel, sink }))
    } catch (error) {
      signal?.throwIfAborted()
      if (this.#isClosed) throw new Error('The session has ended.')
      return this.#refuse(event, error, options)
    } finally {
      this.#tickets.delete(ticket)
      signal?.removeEventListener('abort', abort)
    }

    notes?.steps.push(...(reply.notes?.steps ?? []))
    notes?.problems.push(...(reply.notes?.problems ?? []))
    // The core's own value or error, rather than a copy of it.
    const echoed = reply.echo === undefined ? undefined : await answers[reply.echo]
    if (reply.error !== undefined) throw new Error(reply.error)
    return reply.echo === undefined ? reply.outcome : echoed
  }

  /** An event that no hook could judge is refused where it can be, and fails otherwise. */
  #refuse(event: string, error: unknown, { notes }: DispatchOptions): unknown {
    if (error instanceof LimitError) {
      const tooLarge = problem(
        'event-too-large',
        { plugin: '', file: '', line: 0 },
        `${event}: ${error.message}`,
      )
      this.options.report(tooLarge)
      notes?.problems.push(tooLarge)
    } else if (error instanceof SandboxCrash && this.#lastCrash) notes?.problems.push(this.#lastCrash)
    else if (!(error instanceof LoadError)) throw error
    const refusal = rowOf(event)?.refusal
    if (!refusal) throw error
    return refusal.make(unjudged(event, error.message))
  }

  async *#chunks(event: string, input: Fields, options: DispatchOptions): AsyncGenerator<unknown, unknown> {
    if (!this.hears(event)) {
      const source = await runCore(event, input, options)
      return isAsyncIterable(source) ? yield* source : source
    }
    const cancel = new Cancel()
    const pipe = new Pipe(sink => fromPromise(this.#cross(event, input, options, cancel, sink)), cancel)
    try {
      for (;;) {
        const { done, value } = await toPromise(pipe.read())
        if (done) return value
        yield value
      }
    } finally {
      cancel.abort()
    }
  }
}

function runCore(
  event: string,
  input: Fields,
  { core, scope = FROM_ENGINE, signal }: DispatchOptions,
): unknown {
  signal?.throwIfAborted()
  return core(new LazyArrival(event, input, scope, signal))
}

function fromPromise(promise: Promise<unknown>): Future {
  const future = new Future()
  promise.then(
    value => future.resolve(value),
    error => future.reject(error),
  )
  return future
}

function ignoreCrash(error: unknown): void {
  if (!(error instanceof SandboxCrash)) throw error
}
