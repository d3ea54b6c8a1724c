import { type Fields, isFields } from '../events/data.ts'
import { EVENTS, rowOf } from '../events/table.ts'
import { RELIES_ON, toResult } from '../nouns/index.ts'
import type { Conversation } from './conversation.ts'
import { ECHOES } from './echoes.ts'
import type { Flight } from './flight.ts'
import type { Answer, Host } from './host.ts'
import { servePrompt } from './prompts.ts'
import { serveToolCall, serveToolCheck } from './tools/own-calls.ts'

type Server = (conversation: Conversation, input: Fields, flight: Flight) => unknown

/** The events whose bottom is a step of the lifecycle. */
const LIFECYCLE = new Map<string, Server>([
  ['tool.call', serveToolCall],
  ['tool.check', serveToolCheck],
  ['prompt.submit', servePrompt],
  ['command.run', (_conversation, { command }) => Promise.reject(new Error(`No hook answered /${command}.`))],
  ...Object.entries(ECHOES).map(([event, echo]): [string, Server] => [event, (_, input) => echo(input)]),
])

/** What answers an event when no hook does: the host, or else hookchain. Throws when nobody can. */
export function serve(conversation: Conversation, event: string, input: Fields, flight: Flight): unknown {
  const { host, nouns } = conversation
  const answer = answerTo(host, event)
  if (answer === false) throw new Error(`The host withholds ${event}.`)
  if (answer) return asResult(event, input, answer(input, conversation.hostContext(flight)), host)

  const step = LIFECYCLE.get(event)
  if (step) return step(conversation, input, flight)

  const builtIn = nouns.answers[event]
  if (!builtIn) throw new Error(`Nothing answers ${event}. The host can, in \`answers\`.`)
  const taken = RELIES_ON[event]?.find(other => answerTo(host, other) !== undefined)
  if (taken)
    throw new Error(
      `The host controls ${taken}, and has no answer of its own to ${event}, which does as much.`,
    )
  const { origin, signal } = conversation.hostContext(flight)
  return asResult(
    event,
    input,
    builtIn(input, { origin, signal, scope: flight.scope ?? { origin, stack: [] } }),
    host,
  )
}

/** The built-in events that the host answers or withholds. */
export function overridesOf(host: Host): string[] {
  const hasAnswers = Object.keys(host.answers ?? {}).length > 0
  return hasAnswers ? Object.keys(EVENTS).filter(event => answerTo(host, event) !== undefined) : []
}

function answerTo({ answers = {}, nouns = {} }: Host, event: string): Answer | false | undefined {
  const [noun = '', method = ''] = event.split('.')
  return own(answers, event) ?? own(answers, `${noun}.*`) ?? own(own(nouns, noun) ?? {}, method)
}

function own<Value>(table: Readonly<Record<string, Value>>, key: string): Value | undefined {
  return Object.hasOwn(table, key) ? table[key] : undefined
}

/** A call's answer is a bare value, and hooks see it as `{ value }`. */
function asResult(event: string, input: Fields, answer: unknown, { events = [] }: Host): unknown {
  if (events.includes(event) || (rowOf(event)?.kind ?? 'call') !== 'call') return answer
  const wrap = (value: unknown): Fields => toResult(event, input, value)
  return isGenerator(answer) ? returning(answer, wrap) : Promise.resolve(answer).then(wrap)
}

function isGenerator(value: unknown): value is AsyncGenerator {
  return isFields(value) && Symbol.asyncIterator in value
}

async function* returning(chunks: AsyncGenerator, wrap: (value: unknown) => Fields): AsyncGenerator {
  return wrap(yield* chunks)
}
