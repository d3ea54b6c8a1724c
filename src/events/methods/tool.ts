import type { Fields } from '../data.ts'
import { MOD_EVENTS } from '../table.ts'
import {
  asName,
  asObject,
  asText,
  type Method,
  type Methods,
  pick,
  sentBy,
  TAKES_EVENT,
  takes,
} from './arguments.ts'

export function newToolUseId(): string {
  return `toolu_${crypto.randomUUID().replaceAll('-', '')}`
}

/** Registers something under a name, keeping the fields that its event knows. */
function registers(
  event: 'tool.register' | 'command.register' | 'agent.register',
  defaults: Fields = {},
): Method {
  return {
    gather([input]) {
      const { name, description } = asObject(input, '{ name, description }')
      asName(name, 'name')
      asText(description, 'description')
      return { ...defaults, ...pick(input, ...MOD_EVENTS[event].fields) }
    },
  }
}

export const TOOL_METHODS: Methods = {
  'tool.call': {
    gather([input]) {
      const call = asObject(input, '{ tool, ...arguments }')
      asText(call.tool, 'tool')
      return { ...call, tool_use_id: call.tool_use_id ?? newToolUseId() }
    },
  },
  'tool.check': takes('tool', 'input'),
  'tool.register': registers('tool.register', { inputSchema: { type: 'object' } }),
  'mcp.call': {
    gather: ([server, tool, args = {}, options]) => ({
      server,
      tool,
      args,
      ...(pick(options, 'asApp').asApp === true && { asApp: true }),
    }),
  },
  'mcp.connect': {
    gather: ([server], { plugin, tier }) => ({
      server: asText(server, 'server'),
      provider: { plugin, tier },
    }),
  },
  'command.register': registers('command.register'),
  'command.run': {
    gather: ([input], caller) => ({
      command: asText(asObject(input, '{ command, args }').command, 'command'),
      args: '',
      ...pick(input, 'args'),
      origin: sentBy(caller),
      presentation: { isFullscreen: false, columns: 80 },
    }),
  },
  'config.set': {
    gather: ([input], caller) => ({
      key: asText(asObject(input, '{ key, value }').key, 'key'),
      ...pick(input, 'value'),
      origin: sentBy(caller),
    }),
  },
  'agent.register': registers('agent.register'),
  'agent.call': TAKES_EVENT,
  'agent.spawn': {
    gather([input], { plugin, tier }) {
      const { prompt, subagentType } = asObject(input, '{ prompt }')
      return {
        tool_use_id: newToolUseId(),
        prompt: asText(prompt, 'prompt'),
        description: prompt,
        subagentType: 'general-purpose',
        provider: { plugin, tier },
        background: true,
        fork: subagentType === 'fork',
        ...pick(input, 'description', 'subagentType', 'model', 'name', 'cwd', 'parentAgentId'),
        // The reference's test kit shows hooks the Agent tool's own spelling, and mods' tests read it.
        ...pick({ subagent_type: subagentType }, 'subagent_type'),
      }
    },
  },
}
