import { type Fields, isFields } from '../../events/data.ts'
import type { ToolUse } from '../host.ts'
import { cameBackUnchanged } from './unchanged.ts'

/** The fields of `tool.call` that are the event's own. An argument of the same name travels around the mods. */
const RESERVED = ['tool', 'tool_use_id', 'agentId']

/** A call as mods see it: its arguments are fields of the event. */
export function toEnvelope({ tool, input, id, agentId }: ToolUse): Fields {
  const { agentId: _argument, ...rest } = input
  return { ...rest, tool, tool_use_id: id, ...(agentId !== undefined && { agentId }) }
}

/** The arguments in an envelope that has passed the mods. What they left alone is the caller's own value. */
export function fromEnvelope(envelope: Fields, { input }: ToolUse): Fields {
  const entries = Object.entries(envelope)
    .filter(([key]) => !RESERVED.includes(key) && (key !== 'requestMeta' || Object.hasOwn(input, key)))
    .map(([key, value]) => [key, cameBackUnchanged(value, input[key]) ? input[key] : value] as const)
  // Functions never reach a mod, so their absence is no change.
  const unseen = Object.entries(input).filter(
    ([key, value]) =>
      RESERVED.includes(key) || (typeof value === 'function' && !Object.hasOwn(envelope, key)),
  )
  const all = [...entries, ...unseen]
  const isSame =
    all.length === Object.keys(input).length &&
    all.every(([key, value]) => Object.hasOwn(input, key) && Object.is(value, input[key]))
  return isSame ? input : Object.fromEntries(all)
}

/** The call in an envelope that a mod or a host wrote. */
export function toolUseOf({ tool, tool_use_id, agentId, ...input }: Fields): ToolUse {
  return { tool: String(tool), input, id: textOrNothing(tool_use_id), agentId: textOrNothing(agentId) }
}

/** A call as classic handlers read it. */
export function toolFields({ tool, input, id, agentId }: ToolUse): Fields {
  const server = /^mcp__(.+?)__/.exec(tool)?.[1]
  return {
    ...(agentId !== undefined && { agent_id: agentId }),
    tool_name: tool,
    tool_input: input,
    ...(server && { mcp_server: { name: server } }),
    ...(id !== undefined && { tool_use_id: id }),
  }
}

/** The call in a classic event's stdin. */
export function toolUseIn({ tool_name, tool_input, tool_use_id }: Fields): ToolUse {
  return {
    tool: String(tool_name),
    input: isFields(tool_input) ? tool_input : {},
    id: textOrNothing(tool_use_id),
  }
}

function textOrNothing(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined
}
