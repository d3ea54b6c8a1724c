import { tool as defineTool, type FunctionTool, type RunContext } from '@openai/agents'
import { type Fields, isFields } from '../../events/data.ts'
import type { ToolInfo } from '../../session/host.ts'
import { textOf } from '../../session/text.ts'
import type { Conversation } from './conversation.ts'

type Details = Parameters<FunctionTool['invoke']>[2]

const PART_TYPES = ['text', 'image', 'file']

export function hookFunctionTool(tool: FunctionTool, conversation: Conversation): FunctionTool {
  const { calls, options } = conversation
  const usesApprovals = options.approvals !== 'host'

  // The tool's own policy comes first, because starting the hooks can already run a mod's tool.
  const needsApproval: FunctionTool['needsApproval'] = async (context, input: unknown, id) =>
    (await tool.needsApproval(context, input as string, id)) ||
    (id !== undefined &&
      isFields(input) &&
      (await calls.question({ tool: tool.name, input, id, signal: conversation.signal })) !== undefined)

  async function invoke(context: RunContext, json: string, details: Details): Promise<unknown> {
    const given: unknown = JSON.parse(json)
    if (!isFields(given)) return 'The arguments must be a JSON object.'
    const id = details?.toolCall?.callId ?? ''
    const run = (input: Fields, { signal }: { signal: AbortSignal }): Promise<unknown> =>
      tool.invoke(context, input === given ? json : JSON.stringify(input), withSignal(details, signal))
    const wasAsked = calls.isWaiting(id)
    const isApproved = (): boolean => usesApprovals && hasApproval(context, details, wasAsked)
    const outcome = await calls.run(
      { tool: tool.name, input: given, id, signal: details?.signal },
      run,
      isApproved,
    )

    if (outcome.kind === 'thrown') throw outcome.value
    if (!tool.outputSchema) return withContext(outcome.value, outcome.context)
    // Neither context nor a reason fits the schema. The SDK treats its own refusals the same way.
    conversation.context.push(...outcome.context)
    if (outcome.kind !== 'error') return outcome.value
    if (!tool.errorFunction) throw new Error(outcome.value)
    return tool.errorFunction(context, new Error(outcome.value), details)
  }

  return { ...tool, invoke, ...(usesApprovals && { needsApproval }) }
}

/** A mod answers its tool's calls in a hook. This is what they reach if it does not. */
export function modTool({ name, description, inputSchema }: ToolInfo): FunctionTool {
  const parameters = { type: 'object', properties: {}, required: [], ...inputSchema } as never
  const execute = (): string => `No hook answered the call of ${name}.`
  // `tool()` replaces the hyphens that a plugin's name may have, and the mod's matcher would miss.
  return { ...defineTool({ name, description, parameters, strict: false, execute }), name } as FunctionTool
}

/** "Always approve this tool" skips the question for later calls, so it answers a hook's only where that was put. */
function hasApproval(context: RunContext, details: Details, wasAsked: boolean): boolean {
  if (!details?.toolCall) return false
  const { namespace, name, callId } = details.toolCall
  const toolName = namespace ? `${namespace}.${name}` : name
  const covers = (id: string): boolean => context.isToolApproved({ toolName, callId: id }) === true
  return covers(callId) && (wasAsked || !covers(`not ${callId}`))
}

/** The SDK keeps some of a call's details in hidden properties, which a spread would lose. */
function withSignal(details: Details, signal: AbortSignal): Details {
  const own = {
    ...Object.getOwnPropertyDescriptors(details ?? {}),
    signal: { value: signal, enumerable: true, configurable: true, writable: true },
  }
  return Object.defineProperties({}, own)
}

function withContext(output: unknown, context: readonly string[]): unknown {
  if (context.length === 0) return output
  const parts = [output].flat()
  const isStructured =
    parts.length > 0 && parts.every(part => isFields(part) && PART_TYPES.includes(String(part.type)))
  if (isStructured) return [...parts, ...context.map(text => ({ type: 'text', text }))]
  return [typeof output === 'object' ? JSON.stringify(output) : textOf(output), ...context].join('\n\n')
}
