import type { ModelHandler } from '../../config/types.ts'
import type { ModelMessage } from '../../events/model.ts'
import { withDetail } from '../finding.ts'
import { embeddedObject } from '../read/stdout.ts'
import { textOf } from './content.ts'
import { fillPrompt, ROLE, RULING_SCHEMA, toRuling, withModel } from './judging.ts'
import { failure, type Reply } from './reply.ts'
import type { Task } from './task.ts'

const SYSTEM = `${ROLE} Reply with one JSON object and nothing else: {"ok": true}, or {"ok": false, "reason": "…"}.`
/** The end of a conversation that is longer than this still fits a small model. */
const CONVERSATION_CHARACTERS = 300_000

export function runPrompt(handler: ModelHandler, task: Task): Promise<Reply> {
  return withModel(task, async model => {
    const earlier = task.event === 'Stop' ? transcribe(task.resources.options.conversation()) : ''
    const { content } = await model({
      model: handler.model,
      system: SYSTEM,
      messages: [{ role: 'user', content: earlier + fillPrompt(handler, task) }],
      schema: RULING_SCHEMA,
      signal: task.job.signal,
    })
    const text = textOf(content)
    const why = withDetail('the model did not answer with { ok, reason }', text)
    return toRuling(embeddedObject(text)) ?? failure('crashed', 'model-reply-unreadable', why)
  })
}

/** As quoted text, because a request without tools cannot hold tool calls as messages. */
function transcribe(messages: readonly ModelMessage[]): string {
  const lines = messages.map(message => JSON.stringify(message)).join('\n')
  if (!lines) return ''
  const kept = lines.slice(-CONVERSATION_CHARACTERS).replace(/^\p{Cs}/u, '')
  return `The conversation so far, one message a line:\n${kept}\n\nThe condition:\n`
}
