// Codex takes any answer that it does not support for a failure, so each one here holds only what it accepts.
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import type { Fields } from '../../../events/data.ts'
import { reasonOf, refuses } from '../../../session/classic.ts'
import type { TurnOutcome } from '../../../session/outcomes.ts'
import { HOSTS } from '../../declared.ts'
import type { HeldHostTool } from '../../tools/hold.ts'
import { CODEX_TOOLS } from '../../tools/table.ts'
import { translateCall } from '../../tools/translate.ts'
import type { BridgedConversation } from '../conversation.ts'
import type { BridgedCall } from '../tool-calls.ts'
import { AGENT_TIMEOUT_MS } from '../wire.ts'
import { type Agent, argumentsOf, halt, type Payload, required, specific } from './agent.ts'

const BRIEF_MS = 3000

export const CODEX: Agent = {
  title: HOSTS.codex.title,
  tools: CODEX_TOOLS,
  trustsByPosition: true,
  hooksFile: () => resolve(process.env.CODEX_HOME || join(homedir(), '.codex'), 'hooks.json'),
  handler: (command, { guards, timeoutMs = AGENT_TIMEOUT_MS }) => ({
    type: 'command',
    command,
    timeout: timeoutMs / 1000,
    ...(guards && { onFailure: 'block' }),
  }),
  events: {
    SessionStart: { answer: start },
    UserPromptSubmit: { guards: 'prompt', answer: submitPrompt },
    PreToolUse: { guards: 'tool call', answer: beforeTool },
    PermissionRequest: { guards: 'tool call', concludes: true, answer: requestPermission },
    PostToolUse: { guards: 'result', concludes: true, answer: afterTool },
    Stop: {
      concludes: true,
      answer: async (e, conversation, signal) =>
        afterTurn(await conversation.finishTurn(e.last_assistant_message ?? '', signal)),
    },
    Interrupt: {
      concludes: true,
      timeoutMs: BRIEF_MS,
      answer: (_e, conversation) => conversation.interrupt().then(() => ({})),
    },
    SubagentStart: {
      answer: async (e, conversation, signal) =>
        specific(e, await conversation.startSubagent(required(e, 'agent_id'), e.agent_type ?? '', signal)),
    },
    SubagentStop: { concludes: true, answer: finishSubagent },
    PreCompact: {
      async answer({ trigger }, { session }, signal) {
        const outcome = await session.dispatch(
          'PreCompact',
          { trigger, custom_instructions: null },
          { signal },
        )
        return halt(refuses(outcome) ? reasonOf(outcome) : undefined)
      },
    },
    PostCompact: {
      answer: ({ trigger }, { session }, signal) =>
        session.dispatch('PostCompact', { trigger, compact_summary: '' }, { signal }).then(() => ({})),
    },
    SessionEnd: { concludes: true, timeoutMs: BRIEF_MS },
  },
}

async function start(e: Payload, conversation: BridgedConversation, signal: AbortSignal): Promise<Fields> {
  if (e.source !== 'compact') return specific(e, conversation.takeContext())
  const { context } = await conversation.session.dispatch('SessionStart', { source: e.source }, { signal })
  return specific(e, context)
}

async function submitPrompt(
  e: Payload,
  conversation: BridgedConversation,
  signal: AbortSignal,
): Promise<Fields> {
  // A subagent's prompt was written by the model, and starts no turn of the person's.
  if (e.agent_id !== undefined) return {}
  const { drop, context } = await conversation.submitPrompt(required(e, 'prompt'), signal)
  return drop === undefined ? specific(e, context) : { decision: 'block', reason: drop }
}

async function beforeTool(
  e: Payload,
  conversation: BridgedConversation,
  signal: AbortSignal,
): Promise<Fields> {
  const call = callOf(e, conversation, signal)
  const answer = await conversation.tools.begin(call, held => objectTo(call, held))
  if (!('finish' in answer)) {
    const reason = answer.stop === undefined ? answer.text : withStop(answer.text, answer.stop)
    return specific(e, [], { permissionDecision: 'deny', permissionDecisionReason: reason })
  }
  if (answer.input === call.input) return {}
  // Codex wants `allow` beside a rewrite. It grants nothing there.
  const updatedInput = call.tool === 'Bash' ? { command: answer.input.command } : answer.input
  return specific(e, [], { permissionDecision: 'allow', updatedInput })
}

async function objectTo(call: BridgedCall, { ask, input }: HeldHostTool): Promise<string | undefined> {
  if (ask !== undefined) return `The call needs approval, and Codex does not let a hook ask for it: ${ask}`
  if (call.tool !== 'Bash') return undefined
  if (input.workdir !== call.input.workdir)
    return 'A hook changed the working folder, which Codex does not allow.'
  const command = String(input.command)
  // Few commands need the shell's parser to be loaded.
  return command.includes('patch') && (await import('./shell-patch.ts')).hidesPatch(command)
    ? 'Hooks must see each file of a patch. Send the patch with the apply_patch tool, or as a command of its own.'
    : undefined
}

/** Codex is about to ask the person. It takes an approval only of the call as it stands. */
async function requestPermission(
  e: Payload,
  conversation: BridgedConversation,
  signal: AbortSignal,
): Promise<Fields> {
  const { session } = conversation
  const call = callOf(e, conversation, signal)
  const decide = (decision: Fields): Fields => specific(e, [], { decision })
  let isApproved = true
  for (const { tool, input } of translateCall(CODEX_TOOLS, call, call.cwd ?? session.cwd).calls) {
    const fields = { tool_name: tool, tool_input: input, permission_suggestions: [] }
    const outcome = await session.dispatch('PermissionRequest', fields, { signal })
    if (refuses(outcome)) return decide({ behavior: 'deny', message: reasonOf(outcome) })
    if (outcome.updatedInput)
      return decide({
        behavior: 'deny',
        message: 'A hook approved only a rewrite, which Codex cannot apply here.',
      })
    isApproved &&= outcome.decision === 'allow'
  }
  return isApproved ? decide({ behavior: 'allow' }) : {}
}

async function afterTool(e: Payload, conversation: BridgedConversation): Promise<Fields> {
  const { tools } = conversation
  const waiting = tools.find(({ call }) => call.id === e.tool_use_id)
  // All of an MCP result, since the model may be given its `structuredContent` in place of its text.
  const text = typeof e.tool_response === 'string' ? e.tool_response : JSON.stringify(e.tool_response ?? null)
  const { replacement, context, stop } = await tools.finish(waiting, text, false)
  const notes = [
    ...conversation.takeContext(),
    ...context,
    ...(stop === undefined ? [] : [withStop('', stop)]),
  ]
  return {
    ...(replacement !== undefined && { decision: 'block', reason: replacement }),
    ...specific(e, notes),
  }
}

async function finishSubagent(
  e: Payload,
  conversation: BridgedConversation,
  signal: AbortSignal,
): Promise<Fields> {
  const answer = e.last_assistant_message ?? ''
  return afterTurn(
    await conversation.finishSubagent(required(e, 'agent_id'), e.agent_type ?? '', answer, signal),
  )
}

function afterTurn({ continueWith, stop }: TurnOutcome): Fields {
  return continueWith === undefined ? halt(stop) : { decision: 'block', reason: continueWith }
}

/** A command's own working folder arrives as the event's `cwd`. Hooks see it as the argument `workdir`. */
function callOf(e: Payload, { session }: BridgedConversation, signal: AbortSignal): BridgedCall {
  const tool = required(e, 'tool_name')
  const isElsewhere = tool === 'Bash' && e.cwd !== undefined && e.cwd !== session.cwd
  const input = isElsewhere ? { ...argumentsOf(e), workdir: e.cwd } : argumentsOf(e)
  return {
    tool,
    input,
    id: e.tool_use_id,
    parentId: e.parent_tool_use_id,
    agentId: e.agent_id,
    cwd: e.cwd,
    signal,
  }
}

/** No answer around a tool call ends Codex's turn, so the model is told to, and its further calls are refused. */
function withStop(text: string, stop: string): string {
  const order = `A hook has ended this turn, so call no more tools: ${stop}`
  return text === '' || text === stop ? order : `${text}\n\n${order}`
}
