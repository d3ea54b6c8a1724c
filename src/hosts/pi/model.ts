import type { Model } from '../../events/model.ts'
import { type PlainMessage, toModel } from '../agents/model.ts'
import type { AssistantMessage, PiContext, PiModel } from './api.ts'

const NO_USAGE = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, totalTokens: 0 }

/** The hooks' model: whichever one pi has selected at the time. */
export function hooksModel(context: PiContext): Model {
  return toModel(async ({ system, messages, tools, maxTokens, signal }) => {
    const { model, modelRegistry } = context
    if (!model) throw new Error('pi has no model selected.')
    const request = {
      systemPrompt: system,
      messages: messages.map(message => ({ ...toMessage(message, model), timestamp: Date.now() })),
      tools: tools?.map(({ inputSchema, ...tool }) => ({ ...tool, parameters: inputSchema })),
    }
    const reply = await modelRegistry.complete(model, request, { maxTokens, signal })
    if (reply.stopReason === 'error' || reply.stopReason === 'aborted') throw new Error(reply.errorMessage)
    return {
      text: textIn(reply.content),
      calls: reply.content.flatMap(part =>
        part.type === 'toolCall' ? { id: part.id, name: part.name, input: part.arguments } : [],
      ),
      model: reply.model,
      usage: { input_tokens: reply.usage.input, output_tokens: reply.usage.output },
    }
  })
}

export function textIn(parts: readonly (AssistantMessage['content'][number] | { type: 'image' })[]): string {
  return parts.flatMap(part => (part.type === 'text' ? part.text : [])).join('\n')
}

function toMessage(message: PlainMessage, { api, provider, id: model }: PiModel): object {
  const content = message.text ? [{ type: 'text', text: message.text }] : []
  if (message.role === 'user') return { role: 'user', content }
  if (message.role === 'tool')
    return { role: 'toolResult', toolCallId: message.id, toolName: message.name, content, isError: false }
  const calls = message.calls.map(({ input, ...call }) => ({ ...call, type: 'toolCall', arguments: input }))
  const stopReason = calls.length > 0 ? 'toolUse' : 'stop'
  return {
    role: 'assistant',
    content: [...content, ...calls],
    api,
    provider,
    model,
    usage: NO_USAGE,
    stopReason,
  }
}
