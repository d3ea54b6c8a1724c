import type { Fields } from './data.ts'

/** A content block in the form of the Messages API: `text`, `tool_use` or `tool_result`. */
export type ContentBlock = { readonly type: string } & Fields

export interface ModelMessage {
  readonly role: 'user' | 'assistant'
  readonly content: string | readonly ContentBlock[]
}

export interface ModelTool {
  readonly name: string
  readonly description: string
  readonly inputSchema: Fields
}

export interface ModelRequest {
  /** What the hook asked for, such as `haiku`. The host may map or ignore it. */
  readonly model?: string | undefined
  readonly system?: string | undefined
  readonly messages: readonly ModelMessage[]
  readonly tools?: readonly ModelTool[] | undefined
  /** A JSON Schema that the reply's text should follow. */
  readonly schema?: Fields | undefined
  readonly maxTokens?: number | undefined
  /** How hard to think, from `low` to `max`. The host may ignore it, and `thinking` too. */
  readonly effort?: string | undefined
  readonly thinking?: boolean | undefined
  readonly signal: AbortSignal
}

export interface ModelReply {
  readonly content: readonly ContentBlock[]
  readonly model?: string
  readonly usage?: { readonly input_tokens: number; readonly output_tokens: number }
}

/** The host's model: behind `$.model`, and behind `prompt` and `agent` handlers. */
export type Model = (request: ModelRequest) => Promise<ModelReply>
