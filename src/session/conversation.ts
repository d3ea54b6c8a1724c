import { randomUUID } from 'node:crypto'
import { setMaxListeners } from 'node:events'
import { resolve } from 'node:path'
import { ClassicRunner, type InterpreterPool, type RunnerOptions } from '../classic/index.ts'
import type { Configuration } from '../config/types.ts'
import type { Fields } from '../events/data.ts'
import { ENGINE } from '../events/origin.ts'
import { problem, type Report } from '../events/problem.ts'
import type { DispatchRecord } from '../events/record.ts'
import type { ModSession } from '../mods/session.ts'
import { createNouns, type Nouns } from '../nouns/index.ts'
import { McpClients } from '../nouns/mcp-clients.ts'
import { Admission } from './admission.ts'
import type { Flight } from './flight.ts'
import type { HookPrompt, Host, HostContext, Notice } from './host.ts'
import { NOWHERE, tell } from './listeners.ts'
import { failsClosed, type Loaded } from './load.ts'
import { Loop } from './loop.ts'
import type { EngineOptions, SessionOptions } from './options.ts'
import { mayRead, Transcript } from './transcript.ts'
import type { Session } from './types.ts'

/** What all the sessions of one engine share. */
export interface Shared extends Pick<EngineOptions, 'host' | 'failClosed' | 'onRecord'> {
  readonly dataDir: string
  readonly interpreters: InterpreterPool | undefined
  readonly report: Report
  readonly onReply?: RunnerOptions['onReply']
}

/** The state of one session, and the services that its hooks reach. The lifecycle's steps are functions of it. */
export class Conversation {
  readonly id: string
  /** The folder that the session started in. */
  readonly root: string
  readonly env: Record<string, string | undefined>
  readonly options: SessionOptions
  readonly host: Host
  readonly report: Report
  readonly onRecord: ((record: DispatchRecord) => void) | undefined
  readonly main: Loop
  readonly subagents = new Map<string, Loop>()
  /** The skills whose hooks are on, or on their way. */
  readonly skills = new Map<string, Promise<unknown>>()
  readonly admission: Admission
  readonly classic: ClassicRunner
  readonly nouns: Nouns
  /** Set once the mods have loaded, which they do with the rest already in place. */
  mods!: ModSession
  loaded: Loaded
  cwd: string
  promptId: string | undefined
  prompts = 0
  title: string | undefined
  /** Hears each new set of paths that hooks want watched. */
  onWatchPaths: ((paths: readonly string[]) => Promise<void>) | undefined

  readonly #session: Session
  readonly #mcp: McpClients
  /** The MCP servers that may start. Empty until the mods have judged the plugins that bring them. */
  readonly #servers: Record<string, Fields> = {}
  readonly #closing = new AbortController()
  #inbox: string[] = []

  constructor(session: Session, shared: Shared, loaded: Loaded, options: SessionOptions) {
    const { report, onRecord } = shared
    this.#session = session
    this.id = options.id ?? randomUUID()
    this.root = this.cwd = resolve(options.cwd)
    this.env = { ...(options.env ?? process.env) }
    this.options = options
    this.host = {
      ...shared.host,
      // A part that is given as undefined must not take away the engine's, which may be its permission check.
      ...Object.fromEntries(Object.entries(options.host ?? {}).filter(([, part]) => part !== undefined)),
      answers: { ...shared.host?.answers, ...options.host?.answers },
    }
    this.report = report
    this.onRecord = onRecord && (record => tell('onRecord', report, () => onRecord(record)))
    this.loaded = loaded
    this.admission = new Admission(report)
    this.main = new Loop(
      new Transcript(this, { path: options.transcriptPath && resolve(options.transcriptPath) }),
    )
    // A server may be an organization's guard, so no variable or folder that changes before its first use reaches it.
    this.#mcp = new McpClients(this.#servers, { cwd: this.root, env: { ...this.env } })
    this.classic = this.#createRunner(shared)
    this.nouns = this.#createNouns(shared)
    setMaxListeners(0, this.closing)
  }

  get configuration(): Configuration {
    return this.loaded.configuration
  }

  /** False while no hook that is on has a way to the transcript. */
  get hasReaders(): boolean {
    return this.configuration.handlers.length > 0 || this.skills.size > 0 || this.loaded.mods.some(mayRead)
  }

  /** Aborts when the session is released. */
  get closing(): AbortSignal {
    return this.#closing.signal
  }

  /** Puts a reading of the settings in force, without what this session's mods keep out. */
  async configure(read: Loaded): Promise<void> {
    const configuration = await this.admission.apply(read, this.mods)
    this.loaded = { ...this.loaded, configuration }
    this.classic.reconfigure(configuration)
    for (const name of Object.keys(this.#servers)) delete this.#servers[name]
    Object.assign(this.#servers, configuration.mcpServers)
  }

  /** Undefined for a subagent that the host never announced. */
  loopOf(agentId: string | undefined): Loop | undefined {
    return agentId === undefined ? this.main : this.subagents.get(agentId)
  }

  /** A count that the `env` setting or the environment gives. */
  numberSetting(name: string): number | undefined {
    const text = this.configuration.env[name] ?? this.env[name] ?? ''
    return /^\d+$/.test(text) ? Number(text) : undefined
  }

  hostContext(flight: Flight): HostContext {
    const { closing } = this
    return {
      session: this.#session,
      origin: flight.scope?.origin ?? ENGINE,
      get signal(): AbortSignal {
        return flight.signal ?? closing
      },
    }
  }

  /** What background hooks have left for the model's next request. */
  takeContext(): string[] {
    return this.#inbox.splice(0)
  }

  /** Hands the host a prompt that no person typed. If it takes none, the model reads it with the next request. */
  wake(prompt: HookPrompt): void {
    const { onPrompt } = this.host
    if (onPrompt) tell('onPrompt', this.report, () => onPrompt(prompt, this.#session))
    else this.#inbox.push(prompt.text, ...prompt.context)
  }

  async close(): Promise<void> {
    this.#closing.abort(new Error('The session has ended.'))
    // The mods go first, or they would hear their timers and waits fail.
    await this.mods?.close()
    await Promise.all([this.classic.close(), this.nouns.close(), this.#mcp.close()])
    for (const { transcript } of [this.main, ...this.subagents.values()]) transcript.remove()
  }

  notify(notice: Notice): void {
    const { onNotice } = this.host
    if (onNotice) tell('onNotice', this.report, () => onNotice(notice, this.#session))
    else
      this.report(
        problem('notice-unseen', { ...NOWHERE, plugin: notice.plugin }, `A hook says: ${notice.text}`),
      )
  }

  #createRunner({ dataDir, failClosed, interpreters, onReply }: Shared): ClassicRunner {
    return new ClassicRunner({
      sessionId: this.id,
      projectDir: this.root,
      env: this.env,
      dataDir,
      configuration: this.configuration,
      interpreters,
      model: this.host.model,
      agentTools: this.host.agentTools,
      callMcpTool: (server, tool, input, signal) => this.#mcp.call(server, tool, input, signal),
      failsClosed: handler => failsClosed(failClosed, handler.plugin),
      report: this.report,
      onReply,
      onMessage: (plugin, text) => this.notify({ kind: 'message', plugin, text }),
      onBackground: ({ context, wake }) => {
        this.#inbox.push(...context)
        if (wake !== undefined) this.wake({ text: wake, context: [] })
      },
      conversation: () => this.main.transcript.read().map(({ role, content }) => ({ role, content })),
    })
  }

  #createNouns({ dataDir }: Shared): Nouns {
    const live = this
    return createNouns({
      id: this.id,
      root: this.root,
      env: this.env,
      dataDir,
      storeScope: this.options.storeScope,
      modelName: this.options.modelName,
      model: this.host.model,
      tools: this.host.tools ?? [],
      mcp: this.#mcp,
      onNotice: this.host.onNotice && (notice => this.notify(notice)),
      report: this.report,
      messages: agentId => this.loopOf(agentId)?.transcript.read(),
      get cwd() {
        return live.cwd
      },
      get envSetting() {
        return live.configuration.env
      },
      get managedEnvSetting() {
        return live.configuration.managed.env
      },
      get layers() {
        return live.configuration.layers
      },
      get plugins() {
        return live.configuration.plugins
      },
      get transcriptPath() {
        live.main.transcript.flush()
        return live.main.transcript.path
      },
      get turns() {
        return live.prompts
      },
      get promptId() {
        return live.promptId
      },
      get mods() {
        return live.mods
      },
    })
  }
}
