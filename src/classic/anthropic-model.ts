import type Anthropic from '@anthropic-ai/sdk'
import type { Model, ModelRequest } from '../events/model.ts'

export interface AnthropicModelOptions {
  readonly apiKey: string
  /** Default: `ANTHROPIC_BASE_URL`, else Anthropic's API. */
  readonly baseURL?: string | undefined
  /** Model ids by the name that a hook asks for, beside or in place of the built-in ones. `default` is for no name. */
  readonly aliases?: Readonly<Record<string, string>> | undefined
}

const ALIASES: Readonly<Record<string, Anthropic.Model>> = {
  default: 'claude-haiku-5-5',
  haiku: 'claude-haiku-5-5',
  sonnet: 'claude-sonnet-5-6',
  opus: 'claude-opus-5-6',
}

const DEFAULT_MAX_TOKENS = 4096
/** The SDK's own default. Left unstated, it makes the SDK refuse a large `max_tokens` before sending. */
const TIMEOUT_MS = 600_000

/** A model on the Messages API. The SDK loads at the first request, and retries a passing failure twice. */
export function anthropicModel({ apiKey, baseURL, aliases }: AnthropicModelOptions): Model {
  const ids = new Map(Object.entries({ ...ALIASES, ...aliases }))
  let client: Promise<Anthropic> | undefined
  return async request => {
    client ??= import('@anthropic-ai/sdk').then(
      sdk => new sdk.Anthropic({ apiKey, baseURL, timeout: TIMEOUT_MS }),
    )
    const name = request.model ?? 'default'
    const { messages } = await client
    const { content, model, usage } = await messages.create(toParams(request, ids.get(name) ?? name), {
      signal: request.signal,
    })
    return { content: content.map(block => ({ ...block })), model, usage }
  }
}

function toParams(
  { system, messages, tools, schema, maxTokens }: ModelRequest,
  model: string,
): Anthropic.MessageCreateParamsNonStreaming {
  return {
    model,
    system,
    max_tokens: maxTokens ?? DEFAULT_MAX_TOKENS,
    // Our blocks are the API's own, typed more loosely.
    messages: messages as Anthropic.MessageParam[],
    tools: tools?.map(({ name, description, inputSchema }) => ({
      name,
      description,
      input_schema: { ...inputSchema, type: 'object' },
    })),
    output_config: schema && { format: { type: 'json_schema', schema } },
  }
}
