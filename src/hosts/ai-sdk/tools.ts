import {
  dynamicTool,
  jsonSchema,
  type Tool,
  type ToolApprovalConfiguration,
  type ToolApprovalStatus,
  type ToolExecutionOptions,
  type ToolSet,
} from 'ai'
import { type Fields, isFields } from '../../events/data.ts'
import type { ToolInfo } from '../../session/host.ts'
import type { AgentCall } from '../agents/calls.ts'

export type ApprovalPolicy = ToolApprovalConfiguration<ToolSet, Fields>
export type ApprovalRequest = Parameters<Extract<ApprovalPolicy, (...args: never[]) => unknown>>[0]

export function toCall(tool: string, input: unknown, id: string, signal: AbortSignal | undefined): AgentCall {
  // Hooks need an object, and a free-form tool takes a bare string.
  return { tool, input: isFields(input) ? input : { input }, id, signal }
}

/** Runs the agent's own tool. Of one that streams, only the last output counts: hooks have not seen the others. */
export async function execute(
  tool: Tool,
  input: unknown,
  options: ToolExecutionOptions<unknown>,
): Promise<unknown> {
  const returned: unknown = tool.execute?.(input, options)
  if (!isFields(returned) || !(Symbol.asyncIterator in returned)) return returned
  let last: unknown
  for await (const output of returned as AsyncIterable<unknown>) last = output
  return last
}

/** A mod answers its tool's calls in a hook. This is what they reach if it does not. */
export function modTool({ name, description, inputSchema = {} }: ToolInfo): Tool {
  return dynamicTool({
    description,
    inputSchema: jsonSchema(inputSchema),
    execute: () => Promise.reject(new Error(`No hook answered the call of ${name}.`)),
  })
}

/** What the SDK would decide without hooks. A function in `toolApproval` replaces its other two forms, so ours must apply them. */
export async function ownApproval(
  policy: ApprovalPolicy | undefined,
  request: ApprovalRequest,
): Promise<ToolApprovalStatus> {
  if (typeof policy === 'function') return policy(request)
  const { toolCall, tools, toolsContext, messages, runtimeContext } = request
  const { toolName, toolCallId, input } = toolCall
  const context = (toolsContext as Fields)[toolName]
  const rule = policy && Object.hasOwn(policy, toolName) ? policy[toolName] : undefined
  if (typeof rule === 'function')
    return rule(input as never, { toolCallId, messages, toolContext: context as never, runtimeContext })
  if (rule) return rule
  const needs = tools?.[toolName]?.needsApproval
  const isNeeded =
    typeof needs === 'function'
      ? await needs(input as never, { toolCallId, messages, context } as never)
      : needs
  return isNeeded ? 'user-approval' : undefined
}
