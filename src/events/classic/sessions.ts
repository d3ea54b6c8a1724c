import * as v from 'valibot'
import { BUDGETS } from '../limits.ts'
import { anyFields, classicRow, LOCAL_ONLY, maybeText, NO_MODEL, text } from './row.ts'

const modelSwitch = {
  from_model: maybeText,
  to_model: text,
  requested_model: v.nullish(text),
  source: maybeText,
  context_tokens: v.optional(v.number()),
  prompt_cache_warm: v.optional(v.boolean()),
  cache_ttl: maybeText,
  estimated_cache_write_usd: v.optional(v.number()),
  pricing: maybeText,
}
const elicitation = { mcp_server_name: text, mode: maybeText, elicitation_id: maybeText }

const BY_TRIGGER = { field: 'trigger', values: ['manual', 'auto'] }
const BY_MODEL = { field: 'to_model', as: 'model name' } as const

const MODEL_SWITCH = {
  from_model: 'claude-sonnet-5-6',
  to_model: 'claude-haiku-5-5',
  requested_model: 'haiku',
  source: 'command',
  context_tokens: 20_000,
  prompt_cache_warm: true,
  cache_ttl: '5m',
  estimated_cache_write_usd: 0.03,
  pricing: 'catalog',
}

export const SESSION_EVENTS = {
  SessionStart: classicRow(
    { source: text, session_title: maybeText, model: maybeText },
    {
      summary: 'A session starts or resumes.',
      matcher: { field: 'source', values: ['startup', 'resume', 'clear', 'compact', 'fork'] },
      outputs: ['additionalContext', 'initialUserMessage', 'sessionTitle', 'watchPaths', 'reloadSkills'],
      text: 'context',
      types: LOCAL_ONLY,
      hasEnvFile: true,
      example: () => ({ source: 'startup' }),
    },
  ),
  Setup: classicRow(
    { trigger: text },
    {
      summary: 'A project is being set up or maintained.',
      matcher: { field: 'trigger', values: ['init', 'maintenance'] },
      outputs: ['additionalContext'],
      types: LOCAL_ONLY,
      hasEnvFile: true,
      servedBy: 'host',
      example: () => ({ trigger: 'init' }),
    },
  ),
  SessionEnd: classicRow(
    { reason: text },
    {
      summary: 'A session ends.',
      matcher: { field: 'reason', values: ['clear', 'resume', 'logout', 'prompt_input_exit', 'other'] },
      outputs: [],
      types: NO_MODEL,
      timeout: BUDGETS.sessionEndMs / 1000,
      example: () => ({ reason: 'other' }),
    },
  ),
  Notification: classicRow(
    { message: text, title: maybeText, notification_type: text },
    {
      summary: "The agent wants the person's attention.",
      matcher: { field: 'notification_type' },
      outputs: [],
      types: NO_MODEL,
      servedBy: 'host',
      example: () => ({ message: 'The agent is waiting for your input.', notification_type: 'idle_prompt' }),
    },
  ),
  PreCompact: classicRow(
    { trigger: text, custom_instructions: v.nullish(text) },
    {
      summary: 'The conversation is about to be summarized.',
      matcher: BY_TRIGGER,
      block: 'The conversation is not summarized.',
      outputs: [],
      text: 'instructions',
      types: NO_MODEL,
      example: () => ({ trigger: 'manual', custom_instructions: null }),
    },
  ),
  PostCompact: classicRow(
    { trigger: text, compact_summary: text },
    {
      summary: 'The conversation has been summarized.',
      matcher: BY_TRIGGER,
      outputs: [],
      types: NO_MODEL,
      example: () => ({ trigger: 'manual', compact_summary: 'The README was tidied.' }),
    },
  ),
  PreModelSwitch: classicRow(modelSwitch, {
    summary: 'The session is about to change its model.',
    matcher: BY_MODEL,
    block: 'The model stays as it is.',
    failuresBlock: 'timeouts',
    outputs: ['permissionDecision', 'permissionDecisionReason'],
    types: NO_MODEL,
    timeout: 30,
    servedBy: 'host',
    example: () => MODEL_SWITCH,
  }),
  PostModelSwitch: classicRow(modelSwitch, {
    summary: 'The session has changed its model.',
    matcher: BY_MODEL,
    outputs: ['additionalContext'],
    text: 'context',
    types: NO_MODEL,
    timeout: 30,
    servedBy: 'host',
    example: () => MODEL_SWITCH,
  }),
  Elicitation: classicRow(
    { ...elicitation, message: text, url: maybeText, requested_schema: v.optional(anyFields) },
    {
      summary: 'An MCP server asks the person for input.',
      matcher: { field: 'mcp_server_name' },
      block: 'The request is declined.',
      outputs: ['action', 'content'],
      types: NO_MODEL,
      servedBy: 'host',
      example: () => ({
        mcp_server_name: 'tickets',
        message: 'Which project?',
        mode: 'form',
        requested_schema: { type: 'object', properties: { project: { type: 'string' } } },
      }),
    },
  ),
  ElicitationResult: classicRow(
    { ...elicitation, action: text, content: v.optional(anyFields) },
    {
      summary: "The person's answer is about to go back to an MCP server.",
      matcher: { field: 'mcp_server_name' },
      block: 'The answer becomes a decline.',
      outputs: ['action', 'content'],
      types: NO_MODEL,
      servedBy: 'host',
      example: () => ({
        mcp_server_name: 'tickets',
        action: 'accept',
        mode: 'form',
        content: { project: 'docs' },
      }),
    },
  ),
}
