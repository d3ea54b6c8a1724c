import type { Fields } from '../events/data.ts'
import type { PluginTier } from '../events/origin.ts'
import type { Position, Problem, Site } from '../events/problem.ts'

export type OptionValue = string | number | boolean | readonly string[]
export type PluginOptions = Readonly<Record<string, OptionValue>>

/** A plugin folder, read and checked. */
export interface Plugin {
  readonly name: string
  /** `name@marketplace`, with `inline` for a folder that the caller named. */
  readonly id: string
  readonly root: string
  readonly version?: string
  readonly tier: PluginTier
  /** Found on this machine, so its problems are reported and never reject. */
  readonly isDiscovered: boolean
  /** What `register` receives: defaults filled in. */
  readonly options: PluginOptions
  /** What classic handlers see: only the values that someone gave. */
  readonly storedOptions: PluginOptions
  /** The absolute path of its hooks module. */
  readonly module?: string
  readonly mcpServers: Readonly<Record<string, Fields>>
}

export type SettingsKind = 'user' | 'project' | 'local' | 'flag' | 'managed'

export interface SettingsLayer {
  readonly kind: SettingsKind
  readonly file: string
  readonly settings: Fields
}

/** Where a handler was written. */
export interface HandlerSource {
  readonly kind: SettingsKind | 'plugin' | 'skill' | 'agent'
  readonly plugin?: Plugin
  /** What `CLAUDE_PLUGIN_ROOT` means here. */
  readonly root?: string
}

interface HandlerBase extends Site {
  /** A classic name, such as `PreToolUse`. */
  readonly event: string
  readonly source: HandlerSource
  readonly matcher?: string
  readonly matcherAt?: Position
  readonly if?: string
  /** In seconds. */
  readonly timeout?: number
  readonly statusMessage?: string
  readonly once?: boolean
  /** False while its file holds an invalid PreToolUse or PermissionRequest handler. */
  readonly mayAllow: boolean
}

export interface CommandHandler extends HandlerBase {
  readonly type: 'command'
  readonly command: string
  readonly args?: readonly string[]
  readonly shell?: 'bash' | 'powershell'
  readonly async?: boolean
  readonly asyncRewake?: boolean
  readonly onFailure?: string
}

export interface HttpHandler extends HandlerBase {
  readonly type: 'http'
  readonly url: string
  readonly headers?: Readonly<Record<string, string>>
  readonly allowedEnvVars?: readonly string[]
  readonly onFailure?: string
}

export interface McpToolHandler extends HandlerBase {
  readonly type: 'mcp_tool'
  readonly server: string
  readonly tool: string
  readonly input?: Fields
}

export interface ModelHandler extends HandlerBase {
  readonly type: 'prompt' | 'agent'
  readonly prompt: string
  readonly model?: string
  readonly continueOnBlock?: boolean
}

export type Handler = CommandHandler | HttpHandler | McpToolHandler | ModelHandler

/** Everything on disk that decides which hooks run. */
export interface Configuration {
  /** Enabled plugins, in load order. */
  readonly plugins: readonly Plugin[]
  /** Handlers that may run, in configuration order. */
  readonly handlers: readonly Handler[]
  /** Handlers that a setting switched off, so that they can be explained. */
  readonly disabled: readonly { readonly handler: Handler; readonly why: string }[]
  /** Weakest first. */
  readonly layers: readonly SettingsLayer[]
  /** The `env` setting. */
  readonly env: Readonly<Record<string, string>>
  readonly allowedHttpHookUrls?: readonly string[]
  readonly httpHookAllowedEnvVars?: readonly string[]
  /** By the name that `mcp_tool` handlers and `$.mcp` use. */
  readonly mcpServers: Readonly<Record<string, Fields>>
  /** Managed settings are in force, so users' mods hear no classic event and cannot lift a denial. */
  readonly isGuarded: boolean
  readonly problems: readonly Problem[]
}
