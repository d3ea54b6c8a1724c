import { type ClassicOutcome, toModResult } from '../classic/index.ts'
import { CLASSIC_EVENTS, type ClassicEvent, isClassicEvent } from '../events/classic/table.ts'
import { type Fields, isFields } from '../events/data.ts'
import { exampleInput } from '../events/examples.ts'
import { newToolUseId } from '../events/methods/tool.ts'
import { nearMiss } from '../events/near-miss.ts'
import { shapeError } from '../events/shape.ts'
import { EVENTS, rowOf } from '../events/table.ts'
import type { HookStream } from '../mods/session.ts'
import { raiseClassic } from './classic.ts'
import type { Conversation } from './conversation.ts'
import type { Flight } from './flight.ts'
import { announce, type Bottom, dispatchOptions, recorded, startRecord } from './raise.ts'
import { serve } from './serve.ts'
import { toolFields, toolUseOf } from './tools/envelope.ts'
import { Screening } from './tools/screening.ts'
import type { RaiseOptions } from './types.ts'

/** A classic name gives the handlers' outcome in full. Any other gives the event's result, as mods see it. */
export async function dispatch(
  conversation: Conversation,
  event: string,
  input: Fields,
  options: RaiseOptions,
): Promise<Fields | ClassicOutcome> {
  options.signal?.throwIfAborted()
  const flight = { signal: options.signal }
  const bare = event.replace(/^classic\./, '')
  if (isClassicEvent(bare)) {
    const outcome = await dispatchClassic(conversation, bare, input, flight)
    return event === bare ? outcome : toModResult(bare, outcome)
  }
  checkInput(conversation, event, input)
  if (rowOf(event)?.chunk) throw new TypeError(`${event} streams. Raise it with session.stream.`)
  const isCall = event === 'tool.call' || event === 'tool.run'
  const e = isCall ? { ...input, tool_use_id: input.tool_use_id ?? newToolUseId() } : input
  return announce(conversation, event, e, flight, bottomOf(conversation, event, options))
}

export function stream(
  conversation: Conversation,
  event: string,
  input: Fields,
  options: RaiseOptions,
): HookStream {
  checkInput(conversation, event, input)
  const row = rowOf(event)
  if (row && !row.chunk) throw new TypeError(`${event} does not stream. Raise it with session.dispatch.`)
  const flight = { signal: options.signal }
  const record = startRecord(conversation, event, input, flight)
  const bottom = bottomOf(conversation, event, options)
  const chunks = conversation.mods.stream(event, input, dispatchOptions(record?.flight ?? flight, bottom))
  // The caller learns of a failure from the stream itself.
  record?.closeWith(chunks.result).catch(() => {})
  return chunks
}

function dispatchClassic(
  conversation: Conversation,
  event: ClassicEvent,
  input: Fields,
  flight: Flight,
): Promise<ClassicOutcome> {
  const row = CLASSIC_EVENTS[event]
  const { cwd } = conversation
  const isEnveloped = event === 'PreToolUse' && !('tool_name' in input) && 'tool' in input
  const given = isEnveloped ? toolFields(toolUseOf(input)) : input
  const fields = 'tool_use_id' in row.example(cwd) ? { tool_use_id: newToolUseId(), ...given } : given
  // Handlers can do without most fields, but not without the one that selects them.
  const subject = row.matcher && { [row.matcher.field]: undefined }
  const common = { session_id: '', transcript_path: '', cwd, hook_event_name: event }
  const error = shapeError(row.stdin, { ...common, ...row.example(cwd), ...subject, ...fields })
  if (error) throw new TypeError(`${event} cannot take this input. ${error}`)
  if (event !== 'PreToolUse') return raiseClassic(conversation, event, fields, flight)

  return recorded(conversation, 'classic.PreToolUse', fields, flight, async own => {
    const { outcome } = await new Screening(conversation, fields).screen(fields.tool_input as Fields, own)
    return outcome
  })
}

function checkName({ host: { events = [], nouns = {} }, mods }: Conversation, event: string): void {
  const [noun = ''] = event.split('.')
  if (rowOf(event) || events.includes(event) || Object.hasOwn(nouns, noun)) return
  const meant = nearMiss(event, [...Object.keys(CLASSIC_EVENTS), ...Object.keys(EVENTS), ...events])
  // A name that only a mod knows may be a method of a noun that it added.
  if (!meant && event.includes('.') && mods.hears(event)) return
  throw new TypeError(`There is no event named "${event}".${meant ? ` Did you mean ${meant}?` : ''}`)
}

function checkInput(conversation: Conversation, event: string, input: Fields): void {
  checkName(conversation, event)
  const { cwd } = conversation
  const row = rowOf(event)
  if (!isFields(input)) throw new TypeError(`The input of ${event} must be an object.`)
  const error = row && shapeError(row.input, { ...exampleInput(event, { cwd }), ...input })
  if (error) throw new TypeError(`${event} cannot take this input. ${error}`)
}

function bottomOf(conversation: Conversation, event: string, { core }: RaiseOptions): Bottom {
  return core
    ? (input, flight) => core(input, conversation.hostContext(flight))
    : (input, flight) => serve(conversation, event, input, flight)
}
