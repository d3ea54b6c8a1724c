import {
  type AgentInputItem,
  type Model as AgentsModel,
  assistant,
  type ModelRequest,
  NoopTrace,
  user,
  withTrace,
} from '@openai/agents'
import type { Model } from '../../events/model.ts'
import { type PlainMessage, toModel } from '../agents/model.ts'

type Parameters = Extract<ModelRequest['tools'][number], { type: 'function' }>['parameters']

/** The hooks' model. `choose` gets the name that a hook asked for. */
export function hooksModel(choose: (name: string | undefined) => Promise<AgentsModel>): Model {
  return toModel(async ({ model: name, system, messages, tools = [], maxTokens, signal }) => {
    const model = await choose(name)
    const request: ModelRequest = {
      systemInstructions: system,
      input: messages.flatMap(toItems),
      modelSettings: { maxTokens },
      tools: tools.map(({ inputSchema, ...tool }) => ({
        ...tool,
        type: 'function',
        parameters: inputSchema as Parameters,
        strict: false,
      })),
      outputType: 'text',
      handoffs: [],
      tracing: false,
      signal,
    }
    const { output, usage } = await untraced(() => model.getResponse(request))
    const said = output.flatMap(item => ('role' in item && item.role === 'assistant' ? item.content : []))
    return {
      text: said.map(part => (part.type === 'output_text' ? part.text : '')).join(''),
      calls: output.flatMap(item =>
        item.type === 'function_call'
          ? { id: item.callId, name: item.name, input: JSON.parse(item.arguments) }
          : [],
      ),
      usage: { input_tokens: usage.inputTokens, output_tokens: usage.outputTokens },
    }
  })
}

/** The SDK's models throw outside a trace. This one records nothing, so no hook's prompt is exported. */
function untraced<T>(work: () => Promise<T>): Promise<T> {
  return withTrace(new NoopTrace(), work)
}

function toItems(message: PlainMessage): AgentInputItem[] {
  const { text } = message
  if (message.role === 'user') return [user(text)]
  if (message.role === 'tool') {
    return [
      {
        type: 'function_call_result',
        callId: message.id,
        name: message.name,
        status: 'completed',
        output: text,
      },
    ]
  }
  const calls = message.calls.map(
    ({ id, name, input }) =>
      ({ type: 'function_call', callId: id, name, arguments: JSON.stringify(input) }) as const,
  )
  return text ? [assistant(text), ...calls] : calls
}
