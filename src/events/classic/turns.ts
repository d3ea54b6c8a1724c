import * as v from 'valibot'
import { ANY_TYPE, classicRow, maybeText, NO_MODEL, text } from './row.ts'

const list = v.optional(v.array(v.unknown()))
const stop = {
  stop_hook_active: v.boolean(),
  last_assistant_message: maybeText,
  background_tasks: list,
  session_crons: list,
}
const task = {
  task_id: text,
  task_subject: text,
  task_description: maybeText,
  teammate_name: maybeText,
  team_name: maybeText,
}

const STOP = {
  stop_hook_active: false,
  last_assistant_message: 'Done.',
  background_tasks: [],
  session_crons: [],
}
const AGENT = { agent_id: 'agent_example', agent_type: 'general-purpose' }
const TASK = { task_id: '1', task_subject: 'Write the docs', task_description: 'Cover every option.' }

const API_ERRORS = [
  'account_on_hold',
  'authentication_failed',
  'billing_error',
  'cloud_credential_error',
  'invalid_request',
  'max_output_tokens',
  'model_not_found',
  'oauth_org_not_allowed',
  'overloaded',
  'rate_limit',
  'server_error',
  'unknown',
  'verification_required',
]

export const TURN_EVENTS = {
  UserPromptSubmit: classicRow(
    { prompt: text, source: maybeText, session_title: maybeText, attachments: list },
    {
      summary: 'A prompt is about to reach the model.',
      block: 'The prompt is dropped, and the person sees the reason.',
      outputs: ['additionalContext', 'sessionTitle', 'suppressOriginalPrompt'],
      text: 'context',
      types: ANY_TYPE,
      timeout: 30,
      example: () => ({ prompt: 'Tidy the README.' }),
    },
  ),
  UserPromptExpansion: classicRow(
    { expansion_type: text, command_name: text, command_args: text, command_source: maybeText, prompt: text },
    {
      summary: 'A slash command is about to become a prompt.',
      matcher: { field: 'command_name' },
      block: 'The command is not expanded.',
      outputs: ['additionalContext', 'suppressOriginalPrompt'],
      text: 'context',
      types: ANY_TYPE,
      example: () => ({
        expansion_type: 'slash_command',
        command_name: 'review',
        command_args: '',
        command_source: 'projectSettings',
        prompt: '/review',
      }),
    },
  ),
  MessageDisplay: classicRow(
    { turn_id: text, message_id: text, index: v.number(), final: v.boolean(), delta: text },
    {
      summary: "A piece of the model's reply is about to be shown.",
      outputs: ['displayContent'],
      types: NO_MODEL,
      timeout: 10,
      servedBy: 'host',
      example: () => ({
        turn_id: 'turn_example',
        message_id: 'msg_example',
        index: 0,
        final: true,
        delta: 'Done.',
      }),
    },
  ),
  Stop: classicRow(stop, {
    summary: 'The model has finished its reply.',
    block: 'The model goes on, with the reason as its instruction.',
    failuresBlock: 'never',
    outputs: ['additionalContext'],
    types: ANY_TYPE,
    example: () => STOP,
  }),
  StopFailure: classicRow(
    { error: text, error_details: maybeText, last_assistant_message: maybeText },
    {
      summary: 'The turn ended with an API error.',
      matcher: { field: 'error', values: API_ERRORS, isStrict: true },
      outputs: [],
      types: NO_MODEL,
      example: () => ({ error: 'rate_limit', last_assistant_message: 'Too many requests.' }),
    },
  ),
  Interrupt: classicRow(
    { source: text, reason: text, via: maybeText },
    {
      summary: 'The turn was interrupted.',
      matcher: { field: 'source', values: ['user', 'session', 'system'] },
      outputs: [],
      types: NO_MODEL,
      example: () => ({ source: 'user', reason: 'stop' }),
    },
  ),
  SubagentStart: classicRow(
    { agent_id: maybeText, agent_type: text },
    {
      summary: 'A subagent starts.',
      matcher: { field: 'agent_type' },
      outputs: ['additionalContext'],
      types: NO_MODEL,
      example: () => AGENT,
    },
  ),
  SubagentStop: classicRow(
    { ...stop, agent_id: maybeText, agent_type: text, agent_transcript_path: maybeText },
    {
      summary: 'A subagent has finished its reply.',
      matcher: { field: 'agent_type' },
      block: 'The subagent goes on, with the reason as its instruction.',
      failuresBlock: 'never',
      outputs: ['additionalContext'],
      types: ANY_TYPE,
      example: () => ({ ...STOP, ...AGENT, agent_transcript_path: '' }),
    },
  ),
  TaskCreated: classicRow(task, {
    summary: 'A task is being added to the task list.',
    block: 'The task is cancelled, and the model reads the reason.',
    outputs: [],
    types: ANY_TYPE,
    servedBy: 'host',
    example: () => TASK,
  }),
  TaskCompleted: classicRow(task, {
    summary: 'A task is being marked as done.',
    block: 'The task stays open, and the model reads the reason.',
    failuresBlock: 'never',
    outputs: [],
    types: ANY_TYPE,
    servedBy: 'host',
    example: () => TASK,
  }),
  TeammateIdle: classicRow(
    { teammate_name: text, team_name: text },
    {
      summary: 'An agent in a team is about to go idle.',
      block: 'The agent keeps working.',
      failuresBlock: 'never',
      outputs: [],
      types: ANY_TYPE,
      servedBy: 'host',
      example: () => ({ teammate_name: 'tester', team_name: 'release' }),
    },
  ),
}
