import {
  gateway,
  generateText,
  jsonSchema,
  type LanguageModel,
  type ModelMessage,
  type wrapLanguageModel,
} from 'ai'
import type { Fields } from '../../events/data.ts'
import type { Model } from '../../events/model.ts'
import { type PlainMessage, toModel } from '../agents/model.ts'

type ModelObject = Parameters<typeof wrapLanguageModel>[0]['model']

/** What the SDK would make of a model's name. */
export function resolveModel(model: LanguageModel): ModelObject {
  if (typeof model !== 'string') return model
  return (globalThis.AI_SDK_DEFAULT_PROVIDER ?? gateway).languageModel(model)
}

/** The hooks' model. `choose` gets the name that a hook asked for. */
export function hooksModel(choose: (name: string | undefined) => LanguageModel): Model {
  return toModel(async ({ model, system, messages, tools = [], maxTokens, signal }) => {
    const declared = tools.map(({ name, description, inputSchema }) => [
      name,
      { description, inputSchema: jsonSchema(inputSchema) },
    ])
    const { text, toolCalls, usage, response } = await generateText({
      model: choose(model),
      instructions: system,
      messages: messages.map(toMessage),
      tools: Object.fromEntries(declared),
      maxOutputTokens: maxTokens,
      abortSignal: signal,
    })
    return {
      text,
      calls: toolCalls.map(call => ({
        id: call.toolCallId,
        name: call.toolName,
        input: call.input as Fields,
      })),
      model: response.modelId,
      usage: { input_tokens: usage.inputTokens ?? 0, output_tokens: usage.outputTokens ?? 0 },
    }
  })
}

function toMessage(message: PlainMessage): ModelMessage {
  const { text } = message
  if (message.role === 'user') return { role: 'user', content: text }
  if (message.role === 'tool') {
    const { id: toolCallId, name: toolName } = message
    return {
      role: 'tool',
      content: [{ type: 'tool-result', toolCallId, toolName, output: { type: 'text', value: text } }],
    }
  }
  const calls = message.calls.map(
    ({ id, name, input }) => ({ type: 'tool-call', toolCallId: id, toolName: name, input }) as const,
  )
  return { role: 'assistant', content: [{ type: 'text', text }, ...calls] }
}
