import * as v from 'valibot'
import type { ContentBlock } from '../model.ts'
import type { Refusal } from '../row.ts'
import {
  boolean,
  fields,
  maybe,
  maybeBoolean,
  maybeString,
  maybeStrings,
  provider,
  string,
  typed,
} from './fields.ts'
import { call, DENY, engineEvent, refusable } from './rows.ts'

const decision = v.picklist(['allow', 'ask', 'deny'])

const toolResult = refusable('deny', {
  result: v.unknown(),
  context: maybeStrings,
  content: maybe<readonly ContentBlock[]>(),
  text: maybe<string>(),
  isError: maybe<true>(),
  isEnd: maybe<boolean>(),
  isReadOnly: maybe<true>(),
  ref: maybe<number>(),
})

const question = { tool: string, input: typed<unknown>() }

const circumstances = {
  tool_use_id: maybeString,
  agentId: maybeString,
  ceiling: v.optional(decision),
  isCeilingUnread: maybe<true>(),
  op: maybeString,
  approver: maybe<'host' | 'person'>(),
  isReadOnly: maybe<true>(),
}

const DECIDES_DENY: Refusal = {
  make: reason => ({ decision: 'deny', reason }),
  read: result => (result.decision === 'deny' ? String(result.reason ?? '') : undefined),
}

export const TOOL_EVENTS = {
  'tool.call': engineEvent({
    summary: 'A tool is about to be called. Its arguments are fields of `e`.',
    servedBy: 'hookchain',
    pinned: { tool: string, tool_use_id: string },
    restored: { agentId: maybeString },
    result: toolResult,
    refusal: DENY,
  }),
  'tool.check': engineEvent({
    summary: 'Decides whether a tool call is allowed, denied or put to a person.',
    servedBy: 'hookchain',
    pinned: question,
    restored: circumstances,
    result: v.object({
      decision,
      reason: maybeString,
      rule: maybeString,
      hook: maybe<string>(),
      setting: maybe<string>(),
      plugin: maybe<string>(),
    }),
    refusal: DECIDES_DENY,
  }),
  'tool.judge': engineEvent({
    summary: 'Gives a verdict on a tool call that no rule settled.',
    servedBy: 'host',
    pinned: question,
    restored: circumstances,
    result: v.object({ decision, reason: maybeString, plugin: maybe<string>() }),
    refusal: DECIDES_DENY,
  }),
  'tool.run': engineEvent({
    isSealed: true,
    summary: 'An allowed tool call runs. No glob hears it, and its arguments cannot change.',
    servedBy: 'hookchain',
    pinned: { tool: string, tool_use_id: string },
    restored: { agentId: maybeString },
    result: toolResult,
    refusal: DENY,
  }),
  'tool.describe': engineEvent({
    summary: 'Words the description of a tool for the model.',
    servedBy: 'host',
    pinned: { tool: string },
    restored: { provider, mcpServer: maybe<{ type: string; origin?: string; connectorId?: string }>() },
    open: { description: string, isDeferred: maybeBoolean },
    result: v.object({ description: string, isDeferred: maybeBoolean, breakPromptCache: maybeBoolean }),
  }),
  'tool.offer': engineEvent({
    summary: 'Decides whether the model is offered a tool.',
    servedBy: 'host',
    pinned: { tool: string },
    restored: { provider, for: typed<'list' | 'call'>(), agentId: maybeString, subagentType: maybeString },
    result: v.object({ isOffered: boolean, breakPromptCache: maybeBoolean }),
  }),
  'tool.list': call({ summary: 'Lists the tools of the session.', servedBy: 'hookchain' }),
  'tool.register': call({
    summary: 'Adds a tool, which the plugin answers at `tool.call`.',
    servedBy: 'hookchain',
    pinned: { name: string },
    open: {
      description: string,
      inputSchema: fields,
      title: maybeString,
      searchHint: maybeString,
      whenToUse: maybeString,
      isDeferred: maybeBoolean,
      isReadOnly: maybe<true>(),
      isConcurrencySafe: maybe<true>(),
      isDestructive: maybe<true>(),
      runsCode: maybe<true>(),
    },
  }),
  'mcp.call': call({
    summary: 'Calls a tool of an MCP server.',
    servedBy: 'hookchain',
    open: { server: string, tool: string, args: fields, asApp: maybeBoolean },
  }),
  'mcp.connect': call({
    summary: "Connects one of the plugin's MCP servers.",
    servedBy: 'hookchain',
    pinned: { server: string },
    restored: { provider },
  }),
}
