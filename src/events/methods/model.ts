import { type Fields, isFields } from '../data.ts'
import { asObject, type Methods, pick, TAKES_EVENT } from './arguments.ts'

function textOf(blocks: unknown): string {
  if (!Array.isArray(blocks)) return typeof blocks === 'string' ? blocks : ''
  return blocks.filter(isFields).map(blockText).join('')
}

/** Tool calls and results are spelled out too, so that a hook that masks secrets sees all that is sent. */
function blockText(block: Fields): string {
  if (block.type === 'tool_result') return `\n[tool_result ${block.tool_use_id}]\n${textOf(block.content)}\n`
  if (block.type !== 'tool_use') return typeof block.text === 'string' ? block.text : ''
  const lines = Object.entries(isFields(block.input) ? block.input : {}).map(
    ([key, value]) => `${key}: ${typeof value === 'string' ? value : JSON.stringify(value)}\n`,
  )
  return `\n[tool_use ${block.id}] ${block.name}\n${lines.join('')}`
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
  const given = Object.entries(asObject(input, '{ model, prompt }'))
  const request = Object.fromEntries(given.filter(([, value]) => value !== null))
  const { system } = request
  return {
    ...(request.from !== undefined && { model: '' }),
    ...request,
    ...flatten(request.prompt),
    ...(Array.isArray(system) && { system: textOf(system), systemBlocks: system }),
  }
}

const NO_USAGE = {
  input_tokens: 0,
  output_tokens: 0,
  cache_read_input_tokens: 0,
  cache_creation_input_tokens: 0,
}

const whenAborted = { isAnswered: false, reason: 'aborted', usage: NO_USAGE }

export const MODEL_METHODS: Methods = {
  'model.complete': { gather: completion, whenAborted },
  'model.stream': {
    event: 'model.complete',
    returns: 'stream',
    gather: completion,
    whenAborted,
    chunksOf: ({ value }) => (isFields(value) && value.text ? [{ text: value.text }] : []),
  },
  'model.fork': { ...TAKES_EVENT, whenAborted },
  'model.classify': { gather: ([text, labels, options]) => ({ text, labels, options }) },
}
