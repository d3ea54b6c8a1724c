import { type Fields, isFields } from '../data.ts'
import { asObject, type Methods, pick, TAKES_EVENT } from './arguments.ts'

function textOf(blocks: unknown): string {
  if (!Array.isArray(blocks)) return typeof blocks === 'string' ? blocks : ''
  return blocks.map(block => (isFields(block) && typeof block.text === 'string' ? block.text : '')).join('')
}

export function messagesText(messages: readonly unknown[]): string {
  return messages.map(message => textOf(pick(message, 'content').content)).join('\n\n')
}

/** Hooks always read `prompt` as plain text. Blocks and messages travel beside it. */
function flatten(prompt: unknown): Fields {
  if (!Array.isArray(prompt)) return { prompt }
  if (!prompt.some(entry => isFields(entry) && 'role' in entry))
    return { prompt: textOf(prompt), promptBlocks: prompt }
  return {
    prompt: messagesText(prompt),
    promptMessages: prompt,
  }
}

function completion([input]: readonly unknown[]): Fields {
  const request = asObject(input, '{ model, prompt }')
  const { system } = request
  return {
    ...(request.from !== undefined && { model: '' }),
    ...request,
    ...flatten(request.prompt),
    ...(Array.isArray(system) && { system: textOf(system), systemBlocks: system }),
  }
}

export const MODEL_METHODS: Methods = {
  'model.complete': { gather: completion },
  'model.stream': {
    event: 'model.complete',
    returns: 'stream',
    gather: completion,
    chunksOf: ({ value }) => (isFields(value) && value.text ? [{ text: value.text }] : []),
  },
  'model.fork': TAKES_EVENT,
  'model.classify': { gather: ([text, labels, options]) => ({ text, labels, options }) },
}
