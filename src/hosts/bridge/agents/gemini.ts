import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { isAbsolute, resolve } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { type Fields, isFields } from '../../../events/data.ts'
import { HOSTS } from '../../declared.ts'
import type { HeldHostTool } from '../../tools/hold.ts'
import type { Call } from '../../tools/mapping.ts'
import { GEMINI_TOOLS } from '../../tools/table.ts'
import { translateCall } from '../../tools/translate.ts'
import type { BridgedConversation } from '../conversation.ts'
import type { Waiting } from '../tool-calls.ts'
import { AGENT_TIMEOUT_MS } from '../wire.ts'
import { type Agent, argumentsOf, halt, type Payload, required, specific } from './agent.ts'

/** The name by which Gemini CLI lists a hook, and switches it off. */
export const HOOK_NAME = 'hookchain'

/** The shell tool reports a failure only in the last lines of its text. */
const FAILED_COMMAND = /\nExit Code: [1-9]\d*(?:\n.*){0,4}$/

export const GEMINI: Agent = {
  title: HOSTS.gemini.title,
  tools: GEMINI_TOOLS,
  hooksFile: () => resolve(process.env.GEMINI_CLI_HOME || homedir(), '.gemini', 'settings.json'),
  handler: command => ({ name: HOOK_NAME, type: 'command', command, timeout: AGENT_TIMEOUT_MS }),
  events: {
    // Its context waits for the first prompt. Given here, it would become part of the prompt that hooks read.
    SessionStart: { answer: async () => ({}) },
    BeforeAgent: { guards: 'prompt', answer: submitPrompt },
    BeforeTool: { guards: 'tool call', answer: beforeTool },
    AfterTool: { guards: 'result', concludes: true, answer: afterTool },
    AfterAgent: {
      concludes: true,
      async answer({ prompt_response = '' }, conversation, signal) {
        const { continueWith, stop } = await conversation.finishTurn(prompt_response, signal)
        return continueWith === undefined ? halt(stop) : { decision: 'deny', reason: continueWith }
      },
    },
    Notification: {
      concludes: true,
      answer: ({ message = '' }, { session }, signal) =>
        session
          .dispatch('Notification', { notification_type: 'permission_prompt', message }, { signal })
          .then(() => ({})),
    },
    // With the trigger `auto` it comes before every request to the model, whether or not anything is compressed.
    PreCompress: {
      matcher: 'manual',
      answer: ({ trigger }, { session }, signal) =>
        session.dispatch('PreCompact', { trigger, custom_instructions: null }, { signal }).then(() => ({})),
    },
    SessionEnd: { concludes: true },
  },
}

async function submitPrompt(
  e: Payload,
  conversation: BridgedConversation,
  signal: AbortSignal,
): Promise<Fields> {
  // No event tells of a turn that the person interrupted.
  await conversation.tools.cancelAll(undefined)
  const { drop, context } = await conversation.submitPrompt(required(e, 'prompt'), signal)
  return drop === undefined ? specific(e, context) : { decision: 'deny', reason: drop }
}

async function beforeTool(
  e: Payload,
  conversation: BridgedConversation,
  signal: AbortSignal,
): Promise<Fields> {
  const call = { ...callOf(e), cwd: e.cwd, signal }
  const answer = await conversation.tools.begin(call, ({ ask }) =>
    ask === undefined || conversation.config.ask
      ? undefined
      : `The call needs approval, and the bridge was installed without --ask: ${ask}`,
  )
  if (!('finish' in answer)) return { decision: 'deny', reason: answer.text, ...halt(answer.stop) }
  const input = pinned(call, answer)
  return {
    ...(answer.ask !== undefined && { decision: 'ask', systemMessage: answer.ask }),
    ...(input !== call.input && specific(e, [], { tool_input: input })),
  }
}

/** When a relative path names no file, `replace` searches for one that ends so. It must edit the one judged. */
function pinned({ tool }: Call, { input, calls }: HeldHostTool): Fields {
  const judged = String(calls[0]?.input.file_path)
  const mayStray = tool === 'replace' && !isAbsolute(String(input.file_path)) && !existsSync(judged)
  return mayStray ? { ...input, file_path: judged } : input
}

async function afterTool(e: Payload, conversation: BridgedConversation): Promise<Fields> {
  const { tools, session } = conversation
  const call = callOf(e)
  const { calls } = translateCall(GEMINI_TOOLS, call, e.cwd ?? session.cwd)
  // Calls have no id, and a person who approves an edit may change its text.
  const ran = (same: (one: Call) => unknown) => (waiting: Waiting) =>
    waiting.call.tool === call.tool && isDeepStrictEqual(waiting.held.calls.map(same), calls.map(same))
  const waiting =
    tools.find(ran(({ input }) => input)) ??
    tools.find(ran(({ input }) => input.file_path ?? input.command ?? input))

  const { llmContent, error } = isFields(e.tool_response) ? e.tool_response : ({} as Fields)
  // Of a tool that failed, the model reads the error's message alone.
  const text = isFields(error) ? textIn(error.message) : textIn(llmContent)
  const isError = Boolean(error) || (call.tool === 'run_shell_command' && FAILED_COMMAND.test(text))
  const { replacement, context, stop } = await tools.finish(waiting, text, isError)
  const notes = [...conversation.takeContext(), ...context]
  // An error, such as a denial, drops `additionalContext`.
  const isKept = replacement === undefined && !(error && notes.length > 0)
  const output = isKept
    ? specific(e, notes)
    : { decision: 'deny', reason: [replacement ?? text, ...notes].join('\n\n') }
  return { ...output, ...halt(stop) }
}

function callOf(e: Payload): Call {
  const mcp = e.mcp_context
  return {
    tool: mcp ? `mcp__${mcp.server_name}__${mcp.tool_name}` : required(e, 'tool_name'),
    input: argumentsOf(e),
  }
}

/** A result is a text, a part, or a list of either. Images and other media have no text. */
function textIn(content: unknown): string {
  if (Array.isArray(content)) return content.map(textIn).filter(Boolean).join('\n')
  if (typeof content === 'string') return content
  if (!isFields(content) || content.inlineData || content.fileData) return ''
  return typeof content.text === 'string' ? content.text : JSON.stringify(content)
}
