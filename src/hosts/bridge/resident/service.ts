import { join } from 'node:path'
import type { Problem } from '../../../events/problem.ts'
import { HookEngine } from '../../../session/engine.ts'
import { reporter } from '../../../session/listeners.ts'
import { auditLog } from '../../audit/index.ts'
import { type Agent, type Payload, readPayload } from '../agents/agent.ts'
import { AGENTS, isAgentName } from '../agents/index.ts'
import { type BridgeConfig, configPath, engineOptionsOf, readConfig } from '../config.ts'
import { BridgedConversation } from '../conversation.ts'
import type { Request } from '../wire.ts'
import { stampFiles } from './stamps.ts'

/** An agent that was killed never ends its conversation. One that was only left open resumes it. */
const FORGET_AFTER_MS = 4 * 60 * 60_000

const MOST_UNSHOWN = 20

interface Entry {
  readonly ready: Promise<BridgedConversation>
  heardAt: number
}

/** One engine, and a session of it for each of an agent's conversations. */
export class Service {
  readonly #agent: Agent
  readonly #config: BridgeConfig
  readonly #entries = new Map<string, Entry>()
  readonly #log = reporter(undefined)
  /** A problem names no conversation, so it goes out with the next answer, which nearly always is its own. */
  #unshown: Problem[] = []
  #engine!: HookEngine
  #changes!: readonly (() => boolean)[]
  #heardAt = performance.now()

  static async start(name: string, dataDir: string): Promise<Service> {
    if (!isAgentName(name)) throw new Error(`There is no bridge for "${name}".`)
    const file = configPath(dataDir, name)
    const ownChanges = stampFiles([file, join(__dirname, 'bridge-resident.cjs')])
    const config = readConfig(file)
    if (!config) throw new Error(`${file} is gone. If the bridge was uninstalled, restart the agent.`)

    const service = new Service(AGENTS[name], config)
    const audit = auditLog({ dataDir, host: name })
    const { onRecord } = audit
    const onProblem = (found: Problem): void => service.#hear(found)
    service.#engine = await HookEngine.create({ ...engineOptionsOf(config), dataDir, onRecord, onProblem })
    // `install` and `status` show what is wrong at loading.
    service.#unshown = []
    audit.track(service.#engine)
    const { configuration, mods } = service.#engine.loaded
    const sources = mods.flatMap(({ program }) => program.files.map(({ path }) => path))
    service.#changes = [ownChanges, stampFiles([...configuration.files.map(each => each.file), ...sources])]
    return service
  }

  private constructor(agent: Agent, config: BridgeConfig) {
    this.#agent = agent
    this.#config = config
  }

  /** What the hook should print. Undefined when this process is out of date, and a new one must answer. */
  async answer(request: Request, signal: AbortSignal): Promise<string | undefined> {
    const e = readPayload(request.payload)
    const event =
      Object.hasOwn(this.#agent.events, e.hook_event_name) && this.#agent.events[e.hook_event_name]
    if (!event) throw new Error(`This version does not know the event ${e.hook_event_name}.`)
    if (!event.concludes && (request.program !== __dirname || this.#changes.some(changed => changed())))
      return undefined

    this.#heardAt = performance.now()
    if (!event.answer) return this.#end(e.session_id, e.reason).then(() => '')
    const conversation = await this.#conversationOf(e, request)
    const output = await event.answer(e, conversation, signal)
    conversation.mention(this.#unshown.splice(0))
    const systemMessage = [output.systemMessage ?? [], conversation.takeMessages()].flat().join('\n')
    const whole = { ...output, ...(systemMessage && { systemMessage }) }
    return Object.keys(whole).length > 0 ? toAsciiJson(whole) : ''
  }

  /** Ends the conversations that have been quiet for too long, and tells whether nothing is left to wait for. */
  isIdle(): boolean {
    const now = performance.now()
    for (const [id, { heardAt }] of this.#entries) if (now - heardAt > FORGET_AFTER_MS) void this.#end(id)
    return this.#entries.size === 0 && now - this.#heardAt > this.#config.idleSeconds * 1000
  }

  close(): Promise<void> {
    return this.#engine.close()
  }

  #hear(found: Problem): void {
    this.#log(found)
    if (found.severity !== 'note' && this.#unshown.length < MOST_UNSHOWN) this.#unshown.push(found)
  }

  /** A conversation that this process has not seen start is resumed, with new instances of its mods. */
  #conversationOf(e: Payload, request: Request): Promise<BridgedConversation> {
    const id = e.session_id
    const isStart = e.hook_event_name === 'SessionStart' && e.source !== 'compact'
    const known = this.#entries.get(id)
    if (known && !isStart) {
      known.heardAt = performance.now()
      return known.ready
    }
    const conversation = new BridgedConversation(this.#agent, this.#config)
    const ready = this.#end(id).then(() => conversation.open(this.#engine, e, request))
    this.#entries.set(id, { ready, heardAt: performance.now() })
    ready.catch(() => this.#entries.get(id)?.ready === ready && this.#entries.delete(id))
    return ready
  }

  async #end(id: string, reason?: string): Promise<void> {
    const ready = this.#entries.get(id)?.ready
    this.#entries.delete(id)
    await Promise.allSettled([ready?.then(conversation => conversation.end(reason))])
  }
}

/** Gemini CLI decodes a hook's output chunk by chunk, which garbles a character that two chunks share. */
function toAsciiJson(value: unknown): string {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`
  return JSON.stringify(value).replace(/[\u0080-\uffff]/g, escaped)
}
