import { messageOf } from '../../events/data.ts'
import type { PiApi } from './api.ts'
import type { Conversation } from './conversation.ts'
import { Screen } from './screen.ts'
import { type ExtensionOptions, startConversation } from './start.ts'

export type { ToolTable } from '../tools/mapping.ts'
export type { ExtensionOptions }

const END_REASONS = {
  quit: 'prompt_input_exit',
  reload: 'other',
  new: 'clear',
  resume: 'resume',
  fork: 'other',
} as const

/** An extension for pi, to be a file's default export. If the hooks cannot load, it lets no prompt or tool call through. */
export function hookExtension(options: ExtensionOptions): (pi: object) => void {
  return api => extend(api as PiApi, options)
}

function extend(pi: PiApi, options: ExtensionOptions): void {
  let conversation: Conversation | undefined
  let screen: Screen | undefined
  let failure = 'The hooks have not started.'

  pi.on('session_start', async (event, context) => {
    screen = new Screen(context)
    try {
      conversation = await startConversation(pi, options, event, context, screen)
    } catch (error) {
      failure = `The hooks could not load, so nothing may run. Correct this and type /reload.\n${messageOf(error)}`
      screen.show(`hookchain: ${failure}`, 'error')
    }
  })

  pi.on('input', async event => {
    // pi would only log a throw, and send the prompt.
    try {
      if (!conversation) throw new Error(failure)
      return await conversation.prompt(event)
    } catch (error) {
      screen?.show(`hookchain: The prompt was not sent. ${messageOf(error)}`, 'error')
      return { action: 'handled' as const }
    }
  })

  pi.on('tool_call', async (event, { signal }) =>
    conversation
      ? conversation.tools.before(event, signal)
      : { block: true as const, reason: `hookchain: ${failure}` },
  )
  pi.on('tool_result', async event => conversation?.tools.after(event))
  pi.on('tool_execution_end', async event => conversation?.tools.release(event.toolCallId))
  pi.on('turn_end', async (event, context) => conversation?.afterRequest(event, context))
  pi.on('agent_before_settle', async (event, context) => conversation?.beforeSettling(event, context))
  pi.on('agent_settled', async event => conversation?.settled(event))
  pi.on('session_before_compact', async event => conversation?.beforeCompacting(event))
  pi.on('session_compact', async event => conversation?.compacted(event.compactionEntry.summary))
  pi.on('session_compact_failed', async () => conversation?.compacted())

  pi.on('session_shutdown', async ({ reason }) => {
    const { session, engine } = conversation?.parts ?? {}
    conversation = undefined
    try {
      await session?.end(END_REASONS[reason])
    } finally {
      screen?.close()
      await engine?.close()
    }
  })
}
