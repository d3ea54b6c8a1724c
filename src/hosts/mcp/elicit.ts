import { type Fields, isFields } from '../../events/data.ts'
import type { Ask, Question } from '../../session/host.ts'
import type { Link } from './link.ts'

/** A client that names no mode of elicitation offers forms. */
export function offersForms(capabilities: unknown): boolean {
  const modes = isFields(capabilities) ? capabilities.elicitation : undefined
  return isFields(modes) && ('form' in modes || !('url' in modes))
}

/** Puts hooks' questions to the client's user. A form with a field to fill cannot be accepted by accident. */
export function askThrough(client: Link): Ask {
  return async (question, { signal }) => {
    const requestedSchema = {
      type: 'object',
      properties: { answer: fieldFor(question) },
      required: ['answer'],
    }
    const form = { message: messageFor(question), requestedSchema }
    const { action, content } = await client.request('elicitation/create', form, signal)
    const answer = action === 'accept' && isFields(content) ? content.answer : undefined
    return typeof answer === 'string' || answer === true ? answer : undefined
  }
}

function messageFor(question: Question): string {
  if (question.kind === 'choice') return question.text
  return `${question.text}\n\n${question.call.tool} ${JSON.stringify(question.call.input)}`
}

function fieldFor(question: Question): Fields {
  if (question.kind === 'permission') return { type: 'boolean', title: 'Allow this call', default: false }
  const { header: title = 'Answer', options, multiSelect } = question
  if (multiSelect)
    return { type: 'string', title, description: `Any of these, with commas between: ${options.join(', ')}` }
  return { type: 'string', title, ...(options.length > 0 && { enum: options }) }
}
