// A hook's request to the model, in a form that every SDK's is a short step from.
import type { Fields } from '../../events/data.ts'
import type { ContentBlock, Model, ModelMessage, ModelReply, ModelRequest } from '../../events/model.ts'
import { textOf } from '../../session/text.ts'

export interface ToolRequest {
  readonly id: string
  readonly name: string
  readonly input: Fields
}

export interface Said {
  readonly text: string
  readonly calls: readonly ToolRequest[]
}

export type PlainMessage =
  | { readonly role: 'user'; readonly text: string }
  | ({ readonly role: 'assistant' } & Said)
  | { readonly role: 'tool'; readonly id: string; readonly name: string; readonly text: string }

export interface PlainRequest extends Omit<ModelRequest, 'messages' | 'schema'> {
  readonly messages: readonly PlainMessage[]
}

export type PlainReply = Said & Omit<ModelReply, 'content'>

const FENCED = /^\s*```\w*\n(.*)\n```\s*$/s

/** A schema goes in the system prompt, since providers differ in which ones they can enforce. */
export function toModel(complete: (request: PlainRequest) => Promise<PlainReply>): Model {
  return async ({ messages, schema, system, ...request }) => {
    const format = schema && `Reply with JSON alone, following this schema: ${JSON.stringify(schema)}`
    const { text, calls, ...reply } = await complete({
      ...request,
      system: [system, format].filter(Boolean).join('\n\n') || undefined,
      messages: toPlain(messages),
    })
    const said = text ? [{ type: 'text', text: schema ? text.replace(FENCED, '$1') : text }] : []
    return { ...reply, content: [...said, ...calls.map(call => ({ type: 'tool_use', ...call }))] }
  }
}

function toPlain(messages: readonly ModelMessage[]): PlainMessage[] {
  const names = new Map<unknown, string>()
  return messages.flatMap(({ role, content }): PlainMessage[] => {
    const blocks: readonly ContentBlock[] =
      typeof content === 'string' ? [{ type: 'text', text: content }] : content
    const ofType = (wanted: string): ContentBlock[] => blocks.filter(({ type }) => type === wanted)
    const text = ofType('text')
      .map(block => block.text)
      .join('\n')
    if (role === 'assistant') {
      const calls = ofType('tool_use').map(({ id, name, input }) => ({ id, name, input }) as ToolRequest)
      for (const { id, name } of calls) names.set(id, name)
      return [{ role, text, calls }]
    }
    const results = ofType('tool_result').map(
      ({ tool_use_id: id, content: result }): PlainMessage => ({
        role: 'tool',
        id: String(id),
        name: names.get(id) ?? '',
        text: textOf(result),
      }),
    )
    return text ? [...results, { role, text }] : results
  })
}
