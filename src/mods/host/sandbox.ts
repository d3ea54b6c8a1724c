import { problem } from '../../events/problem.ts'
import type { Mod, Program } from '../program.ts'
import type { ModSession, ModSessionOptions } from '../session.ts'
import type { EngineHost, EngineSandbox, SentMod } from '../wire/protocol.ts'
import { type SandboxCrash, SandboxProcess } from './process.ts'
import { type Connection, RemoteSession } from './remote-session.ts'

const CRASHES_TOLERATED = 3

/** An engine's one sandbox process: started when a mod first needs it, and again after a crash. */
export class Sandbox {
  readonly #sessions = new Map<number, RemoteSession>()
  readonly #crashes = new Map<string, number>()
  readonly #memoryBytes: number | undefined
  #connection: Connection | undefined
  #lastSession = 0
  #isClosed = false

  constructor({ memoryBytes }: { readonly memoryBytes?: number | undefined } = {}) {
    this.#memoryBytes = memoryBytes
  }

  /** Starts the process ahead of its first use, so that it can boot while mods compile. */
  start(): void {
    this.#connect()
  }

  async openSession(options: ModSessionOptions): Promise<ModSession> {
    const id = ++this.#lastSession
    const session = new RemoteSession(
      id,
      options,
      () => this.#connect(),
      () => this.#sessions.delete(id),
    )
    this.#sessions.set(id, session)
    await session.open()
    return session
  }

  async close(): Promise<void> {
    this.#isClosed = true
    await this.#connection?.process.close()
  }

  #connect(): Connection {
    if (this.#isClosed) throw new Error('The engine was closed.')
    this.#connection ??= this.#spawn()
    return this.#connection
  }

  #spawn(): Connection {
    const sessionOf = ({ session }: { readonly session: number }): RemoteSession | undefined =>
      this.#sessions.get(session)
    const live = (request: { readonly session: number }): RemoteSession => {
      const session = sessionOf(request)
      if (!session) throw new Error('The session has ended.')
      return session
    }
    const process = new SandboxProcess<EngineHost, EngineSandbox>(
      'engine',
      {
        arrive: (arrival, line) => live(arrival).crossings.arrive(arrival, line),
        serve: (call, line) => live(call).crossings.serve(call, line),
        report: news => sessionOf(news)?.options.report(news.problem),
        listening: news => sessionOf(news)?.listen(news.hooks),
        settled: news => sessionOf(news)?.options.onSettled?.(news.call),
        news: news => sessionOf(news)?.hear(news.topic, news.news),
      },
      this.#memoryBytes,
    )
    process.exited.onSettled(({ value: crash }) => crash && this.#onCrash(crash))

    const keys = new WeakMap<Program, number>()
    const unused = new FinalizationRegistry<number>(key => process.peer.tell('forget', key))
    let lastKey = 0
    const send = (mod: Mod): SentMod => {
      const { program } = mod
      let key = keys.get(program)
      if (key === undefined) {
        key = ++lastKey
        keys.set(program, key)
        unused.register(program, key)
        process.peer.tell('define', { key, program })
      }
      return { ...mod, program: key, isQuarantined: (this.#crashes.get(mod.name) ?? 0) >= CRASHES_TOLERATED }
    }
    return { process, send, pardon: name => this.#crashes.delete(name) }
  }

  #onCrash(crash: SandboxCrash): void {
    const { plugin = '', isToBlame } = crash
    const count = (this.#crashes.get(plugin) ?? 0) + 1
    // A new version that crashes as it loads must not turn off the old one, which stays in its place.
    const counts = isToBlame && ![...this.#sessions.values()].some(session => session.isLoading)
    if (counts) this.#crashes.set(plugin, count)
    this.#connection = undefined

    const lastRan = plugin && !isToBlame ? ` The plugin that ran last was ${plugin}.` : ''
    const banned =
      counts && count >= CRASHES_TOLERATED ? ` The hooks of ${plugin} now fail without being run.` : ''
    const message = `${crash.message}${lastRan} Every mod's module state was lost.${banned}`
    for (const session of this.#sessions.values()) {
      const file = session.mods.find(mod => mod.name === plugin)?.program.entry ?? ''
      session.onCrash(problem('sandbox-crashed', { plugin: isToBlame ? plugin : '', file, line: 0 }, message))
    }
  }
}
