import type { Fields } from '../events/data.ts'
import type { PluginTier } from '../events/origin.ts'
import type { Position, Problem, Site } from '../events/problem.ts'
import type { Document } from './files/document.ts'

export type OptionValue = string | number | boolean | readonly string[]
export type PluginOptions = Readonly<Record<string, OptionValue>>

/** One field of a manifest's `userConfig`. */
export interface OptionField {
  readonly type: 'string' | 'number' | 'boolean' | 'directory' | 'file'
  readonly default?: OptionValue
  readonly required?: boolean
  readonly multiple?: boolean
  readonly sensitive?: boolean
  readonly min?: number
  readonly max?: number
  /** The choices. */
  readonly options?: readonly string[]
}

export type UserConfig = Readonly<Record<string, OptionField>>

/** A plugin folder as a caller names it. */
export type PluginRequest =
  string | { readonly path: string; readonly tier?: PluginTier; readonly options?: PluginOptions }

/** The path of a settings file, or what such a file would hold. */
export type SettingsInput = string | Fields

export type Environment = Readonly<Record<string, string | undefined>>

/** Relative paths start at the process's working directory. */
export interface LoadOptions {
  readonly plugins?: readonly PluginRequest[]
  /** Weakest first. */
  readonly settings?: SettingsInput | readonly SettingsInput[]
  readonly managedSettings?: SettingsInput | readonly SettingsInput[]
  /** Also loads what Claude Code would find on this machine. */
  readonly discover?: boolean
  /** With `discover`, also loads what the project brings. */
  readonly trustProject?: boolean
  /** Leaves only the organization's hooks and mods on, like Claude Code's `--safe-mode` and `--bare`. */
  readonly safeMode?: boolean
  /** Default: the working directory. */
  readonly projectDir?: string
  /** Where `discover` looks for managed settings. Default: the platform's place. */
  readonly managedDir?: string
  /** Where plugin data lives, for `${CLAUDE_PLUGIN_DATA}` in an MCP server. */
  readonly dataDir?: string
  /** Names the user's folders and fills `${NAME}` in MCP servers. Default: the process's. */
  readonly env?: Environment
}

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
  /** The organization's or the host's own, so no user's setting reaches it. */
  readonly isProtected: boolean
  /** As written; empty when it has none. */
  readonly manifest: Fields
  readonly userConfig: UserConfig
  /** What `register` receives: defaults filled in. */
  readonly options: PluginOptions
  /** What classic handlers see: only the values that someone gave. */
  readonly storedOptions: PluginOptions
  /** The absolute path of its hooks module. */
  readonly module?: string
  /** As written, before placeholders are filled. */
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
  /** For a skill or subagent, the kind of settings whose folder holds it. */
  readonly scope?: SettingsKind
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
  readonly onFailure?: 'block' | 'continue'
}

export interface HttpHandler extends HandlerBase {
  readonly type: 'http'
  readonly url: string
  readonly headers?: Readonly<Record<string, string>>
  readonly allowedEnvVars?: readonly string[]
  readonly onFailure?: 'block' | 'continue'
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

export interface DisabledHandler {
  readonly handler: Handler
  readonly why: string
}

/** Why each group of hooks is off. A group that is on has no entry. */
export interface Switches {
  /** Every hook and mod, the organization's too. */
  readonly everything?: string
  /** All but the organization's. */
  readonly unmanaged?: string
  /** Handlers that come from neither the organization nor a plugin. */
  readonly standalone?: string
  /** Mods that are not the organization's. */
  readonly userMods?: string
}

/** A file that was read, or looked for and not found. */
export interface SourceFile {
  readonly file: string
  readonly kind: HandlerSource['kind']
}

/** A folder that may hold `skills` and `agents`. */
export interface ConfigFolder {
  readonly path: string
  readonly kind: SettingsKind
}

/** The settings that shape how a handler runs. */
export interface HandlerSettings {
  /** The `env` setting. */
  readonly env: Readonly<Record<string, string>>
  readonly allowedHttpHookUrls?: readonly string[]
  readonly httpHookAllowedEnvVars?: readonly string[]
}

/** Everything on disk that decides which hooks run. */
export interface Configuration extends HandlerSettings {
  /** Enabled plugins, in load order. */
  readonly plugins: readonly Plugin[]
  /** Handlers that may run, in configuration order. */
  readonly handlers: readonly Handler[]
  /** Handlers that a setting switched off, so that they can be explained. */
  readonly disabled: readonly DisabledHandler[]
  readonly switches: Switches
  /** Weakest first. */
  readonly layers: readonly SettingsLayer[]
  /** For the organization's handlers. Under managed settings, no other layer has a say in these. */
  readonly managed: HandlerSettings
  /** By the name that `mcp_tool` handlers and `$.mcp` use, with placeholders filled. */
  readonly mcpServers: Readonly<Record<string, Fields>>
  /** Managed settings are in force, so users' mods hear no classic event and cannot lift a denial. */
  readonly isGuarded: boolean
  /** Strongest first. */
  readonly folders: readonly ConfigFolder[]
  /** A change to any of these may change the configuration. */
  readonly files: readonly SourceFile[]
  readonly documents: readonly Document[]
  readonly problems: readonly Problem[]
}
