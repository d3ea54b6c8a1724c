import * as v from 'valibot'
import { type Fields, isFields } from '../../../events/data.ts'
import { shapeError } from '../../../events/shape.ts'
import type { ToolTable } from '../../tools/mapping.ts'
import type { BridgedConversation } from '../conversation.ts'

const text = v.pipe(
  v.nullish(v.string()),
  v.transform(value => value ?? undefined),
)
const maybeText = v.optional(text)

/** The fields of both agents' events. Each event has only some. */
const PAYLOAD = v.object({
  hook_event_name: v.string(),
  session_id: v.string(),
  cwd: maybeText,
  model: maybeText,
  permission_mode: maybeText,
  source: maybeText,
  reason: maybeText,
  trigger: maybeText,
  message: maybeText,
  prompt: maybeText,
  prompt_response: maybeText,
  last_assistant_message: maybeText,
  agent_id: maybeText,
  agent_type: maybeText,
  tool_name: maybeText,
  tool_use_id: maybeText,
  parent_tool_use_id: maybeText,
  tool_input: v.optional(v.unknown()),
  tool_response: v.optional(v.unknown()),
  mcp_context: v.nullish(v.object({ server_name: v.string(), tool_name: v.string() })),
})

export type Payload = v.InferOutput<typeof PAYLOAD>

/** One of an agent's hook events. */
export interface AgentEvent {
  /** What is held back when hookchain cannot answer. Without it, the agent only warns. */
  readonly guards?: 'tool call' | 'result' | 'prompt'
  /** It closes something that an earlier event opened, so even an outdated process should answer it. */
  readonly concludes?: true
  readonly matcher?: string
  /** The longest timeout that the agent accepts here. */
  readonly timeoutMs?: number
  /** Resolves to the hook's output. Absent at the event that ends the conversation. */
  answer?(e: Payload, conversation: BridgedConversation, signal: AbortSignal): Promise<Fields>
}

/** A coding agent that runs a command at each event. */
export interface Agent {
  readonly title: string
  readonly tools: ToolTable
  readonly events: Readonly<Record<string, AgentEvent>>
  /** It remembers which hooks the person trusts by their place in the file, and skips one that has moved. */
  readonly trustsByPosition?: true
  /** The JSON file whose `hooks` the agent runs in every project. */
  hooksFile(): string
  /** An entry of that file. */
  handler(command: string, event: AgentEvent): Fields
}

export function readPayload(json: string): Payload {
  const value = parse(json)
  const error = shapeError(PAYLOAD, value)
  if (error) throw new Error(`The agent's event is not as expected. ${error}`)
  return v.parse(PAYLOAD, value)
}

/** A field that this event must have. Without it, the hooks would judge something else than what happens. */
export function required(e: Payload, field: 'tool_name' | 'prompt' | 'agent_id'): string {
  const value = e[field]
  if (value === undefined) throw new Error(`The agent's ${e.hook_event_name} event has no \`${field}\`.`)
  return value
}

/** A tool that takes free text has it as `input`. */
export function argumentsOf({ tool_input: input }: Payload): Fields {
  if (input === undefined || input === null) return {}
  return isFields(input) ? input : { input }
}

/** Output that is particular to the event, and what the model should read. */
export function specific(e: Payload, context: readonly string[], own?: Fields): Fields {
  const additionalContext = context.join('\n\n')
  if (!own && !additionalContext) return {}
  const fields = { ...own, ...(additionalContext && { additionalContext }) }
  return { hookSpecificOutput: { hookEventName: e.hook_event_name, ...fields } }
}

export function halt(stopReason: string | undefined): Fields {
  return stopReason === undefined ? {} : { continue: false, stopReason }
}

/** The parser's own message would quote the event, which may hold secrets. */
function parse(json: string): unknown {
  try {
    return JSON.parse(json)
  } catch {
    throw new Error("The agent's event is not JSON.")
  }
}
