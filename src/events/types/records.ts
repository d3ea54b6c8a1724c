import type { Fields } from '../data.ts'
import type { ContentBlock } from '../model.ts'

// Plain data that several events and calls carry.

export type Surface = 'terminal' | 'desktop' | 'mobile' | 'vscode'
export type Effort = 'low' | 'medium' | 'high' | 'xhigh' | 'max'

/** Where an input came from, such as `composer`, `person`, or `plugin` with its name. */
export interface Sender {
  readonly kind: string
  readonly name?: string
}

export interface Viewport {
  readonly columns: number
  readonly rows: number
  readonly isFullscreen?: boolean
}

/** A node of a drawing. */
export interface Element {
  readonly type: string
  readonly props?: Fields
  readonly children?: readonly (Element | string)[]
}

export interface KeyPress {
  readonly key: string
  readonly ctrl?: true
  readonly shift?: true
  readonly meta?: true
}

/** A styled span of the prompt box. */
export type Decoration = { readonly start: number; readonly end: number } & Fields

export interface InstructionFile {
  readonly path: string
  readonly kind: string
  readonly content: string
}

export interface Message {
  readonly role: 'user' | 'assistant'
  readonly text: string
  readonly toolUses: readonly { tool_use_id: string; tool: string; input: Fields; result?: unknown }[]
  readonly toolResults?: readonly { tool_use_id: string; text: string; isError: boolean }[]
  readonly uuid?: string
}

export interface TranscriptRow {
  readonly type: 'user' | 'assistant' | 'attachment' | 'system'
  readonly content: readonly ContentBlock[]
  readonly name?: string
  readonly data?: unknown
}

export interface TextBlock {
  readonly text: string
  readonly cache?: true
}

export interface Usage {
  readonly input_tokens: number
  readonly output_tokens: number
  readonly cache_read_input_tokens: number
  readonly cache_creation_input_tokens: number
  readonly model?: string
}

export interface ContextUsage {
  readonly window: number
  readonly tokens?: number
  readonly percent?: number
  readonly breakdown?: Fields
}

export interface RateLimit {
  readonly kind: string
  readonly percentUsed: number
  readonly resetsAt?: string
}

/** What a scan of a mod's source found it to use. */
export interface PluginUses {
  readonly events: readonly string[]
  readonly calls: readonly string[]
  readonly env?: { readonly reads: readonly string[]; readonly writes: readonly string[] }
}

export type AudioClip = { asset: string } | { url: string } | { base64: string; mime: string }

export interface HttpInit {
  readonly method?: string
  readonly headers?: Readonly<Record<string, string>>
  readonly body?: string | { readonly base64: string }
  readonly redirect?: 'follow' | 'manual'
  readonly socketPath?: string
  readonly timeoutMs?: number
}

export interface RunInit {
  readonly cwd?: string
  readonly env?: Readonly<Record<string, string>>
  readonly stdin?: string
  readonly timeoutMs?: number
}
