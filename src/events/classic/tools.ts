import * as v from 'valibot'
import { DENY_REFUSAL, PERMISSION_REFUSAL, PRE_TOOL_USE_RESULT } from './results.ts'
import { ANY_TYPE, classicRow, maybeText, NO_MODEL, text } from './row.ts'

const tool = {
  tool_name: text,
  tool_input: v.unknown(),
  mcp_server: v.optional(v.looseObject({ name: text, source: maybeText })),
}
const call = { ...tool, tool_use_id: text }
const duration = v.optional(v.number())

const BY_TOOL = { matcher: { field: 'tool_name' }, testsRules: true } as const

const REQUEST = { tool_name: 'Bash', tool_input: { command: 'ls', description: 'List the files' } }
const CALL = { ...REQUEST, tool_use_id: 'toolu_example' }
const RESPONSE = { stdout: 'README.md', stderr: '', interrupted: false, isImage: false }

export const TOOL_EVENTS = {
  PreToolUse: {
    ...classicRow(call, {
      summary: 'A tool is about to run.',
      ...BY_TOOL,
      block: 'The call is denied, and the model reads the reason.',
      outputs: ['permissionDecision', 'permissionDecisionReason', 'updatedInput', 'additionalContext'],
      types: ANY_TYPE,
      example: () => CALL,
    }),
    input: v.looseObject({ tool: text, tool_use_id: text }),
    result: PRE_TOOL_USE_RESULT,
    pinned: ['tool', 'tool_use_id'],
    refusal: DENY_REFUSAL,
  },
  PermissionRequest: {
    ...classicRow(
      { ...tool, permission_suggestions: v.optional(v.array(v.unknown())) },
      {
        summary: 'A person is about to be asked whether a tool may run.',
        ...BY_TOOL,
        block: 'The call is denied. Only `decision.behavior` does this: exit 2 is ignored.',
        outputs: ['decision'],
        types: [...NO_MODEL, 'prompt'],
        example: () => ({ ...REQUEST, permission_suggestions: [] }),
      },
    ),
    refusal: PERMISSION_REFUSAL,
  },
  PermissionDenied: classicRow(
    { ...call, reason: text },
    {
      summary: 'An automatic permission check denied a call.',
      ...BY_TOOL,
      outputs: ['retry'],
      types: ANY_TYPE,
      servedBy: 'host',
      example: () => ({ ...CALL, reason: 'The command reaches outside the project.' }),
    },
  ),
  PostToolUse: classicRow(
    { ...call, tool_response: v.unknown(), duration_ms: duration },
    {
      summary: 'A tool has returned.',
      ...BY_TOOL,
      block: 'The model reads the reason beside the result. The call is not undone.',
      outputs: ['additionalContext', 'updatedToolOutput', 'updatedMCPToolOutput', 'classifierContext'],
      types: ANY_TYPE,
      example: () => ({ ...CALL, tool_response: RESPONSE, duration_ms: 12 }),
    },
  ),
  PostToolUseFailure: classicRow(
    { ...call, error: text, is_interrupt: v.optional(v.boolean()), duration_ms: duration },
    {
      summary: 'A tool has failed.',
      ...BY_TOOL,
      block: 'The model reads the reason beside the error.',
      outputs: ['additionalContext'],
      types: ANY_TYPE,
      example: () => ({ ...CALL, error: 'Exit code 1', is_interrupt: false, duration_ms: 12 }),
    },
  ),
  PostToolBatch: classicRow(
    { tool_calls: v.array(v.looseObject({ ...call, tool_response: v.optional(v.unknown()) })) },
    {
      summary: 'Every tool call of one model reply has its outcome.',
      block: 'The turn ends before the next request.',
      blockEndsTurn: true,
      outputs: ['additionalContext'],
      types: ANY_TYPE,
      example: () => ({ tool_calls: [{ ...CALL, tool_response: RESPONSE.stdout }] }),
    },
  ),
  PreSkillShellCommand: classicRow(
    { ...tool, tool_use_id: maybeText, command_name: text, command_source: maybeText, invoked_by: text },
    {
      summary: 'A shell command written inside a skill is about to run.',
      ...BY_TOOL,
      block: 'That command is skipped and the skill still loads. An ask, a defer or a rewrite blocks too.',
      outputs: ['permissionDecision', 'permissionDecisionReason', 'updatedInput'],
      types: NO_MODEL,
      servedBy: 'host',
      example: () => ({
        ...CALL,
        tool_input: { command: 'git status' },
        command_name: 'review',
        command_source: 'projectSettings',
        invoked_by: 'user',
      }),
    },
  ),
}
