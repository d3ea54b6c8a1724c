import type { Environment, Plugin, SettingsLayer } from '../config/types.ts'
import type { Fields } from '../events/data.ts'
import type { Model, ModelMessage } from '../events/model.ts'
import type { Origin } from '../events/origin.ts'
import type { Report } from '../events/problem.ts'
import type { ModSession } from '../mods/session.ts'
import type { McpClients } from './mcp-clients.ts'

/** One message of a conversation. */
export interface TranscriptRow extends ModelMessage {
  readonly uuid: string
  /** On a row that holds a `tool_result`: what the tool returned. */
  readonly toolUseResult?: unknown
}

/** Something that a mod wants the person to see. */
export interface ModNotice {
  readonly kind: 'toast' | 'log' | 'status' | 'notice' | 'notify'
  readonly plugin: string
  readonly text: string | undefined
  /** The rest of the call's input, such as a log line's `to` or a notification's `title`. */
  readonly details: Fields
}

/** What the nouns need from their session. Each is read at every use, so any may be a getter. */
export interface SessionFacts {
  readonly id: string
  readonly cwd: string
  /** The project's folder. */
  readonly root: string
  /** The session's own copy, which `$.env.set` changes. */
  readonly env: Record<string, string | undefined>
  /** The `env` setting. */
  readonly envSetting: Environment
  /** As much of it as reaches the organization's hooks. */
  readonly managedEnvSetting: Environment
  readonly dataDir: string
  readonly storeScope?: string | undefined
  readonly layers: readonly SettingsLayer[]
  readonly plugins: readonly Plugin[]
  readonly transcriptPath: string
  /** How many prompts were submitted. */
  readonly turns: number
  readonly promptId?: string | undefined
  readonly modelName?: string | undefined
  readonly model?: Model | undefined
  /** The host's own tools. */
  readonly tools: readonly { readonly name: string; readonly description: string }[]
  readonly mcp: McpClients
  /** For calls that raise others beneath them, as `fs.copy` raises `fs.write`. */
  readonly mods: Pick<ModSession, 'hears' | 'dispatch' | 'stream'>
  readonly onNotice?: ((notice: ModNotice) => void) | undefined
  readonly report: Report
  /** The main conversation or a subagent's, oldest first. Undefined for an unknown agent. */
  messages(agentId?: string): Awaitable<readonly TranscriptRow[] | undefined>
}

type Awaitable<T> = T | Promise<T>

export function pluginOf({ plugins }: SessionFacts, origin: Origin): Plugin | undefined {
  return plugins.find(({ name }) => name === origin.plugin)
}

/** `name@marketplace`, which tells apart two plugins that chose one name. */
export function pluginIdOf(facts: SessionFacts, origin: Origin): string {
  return pluginOf(facts, origin)?.id ?? origin.plugin
}
