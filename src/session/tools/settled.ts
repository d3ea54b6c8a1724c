import type { Fields } from '../../events/data.ts'
import type { ContentBlock } from '../../events/model.ts'
import { problem } from '../../events/problem.ts'
import { LimitError } from '../../mods/copy.ts'
import type { Conversation } from '../conversation.ts'
import type { Flight } from '../flight.ts'
import { NOWHERE } from '../listeners.ts'
import { type Bottom, raise, recorded } from '../raise.ts'
import { stringsIn, textOf } from '../text.ts'
import { cameBackUnchanged, copyForMods } from './unchanged.ts'

export interface Answered {
  readonly result: unknown
  readonly isError?: true
  /** What mods attached. */
  readonly context?: readonly string[]
  readonly content?: readonly ContentBlock[]
  readonly isEnd?: true
}

/** How a call ended, at some depth of the pipeline. */
export type Settled = { readonly deny: string } | { readonly defer: true } | Answered

type ToolEvent = 'tool.call' | 'tool.run'

interface Reply {
  readonly settled: Settled
  /** As the mods got it. */
  readonly sent: Fields
}

const DEFERRED = 'The call was deferred.'

/** Raises `tool.call` or `tool.run`. What the mods hand back unchanged stays the very value that `bottom` gave. */
export async function throughMods(
  conversation: Conversation,
  event: ToolEvent,
  envelope: Fields,
  flight: Flight,
  bottom: Bottom<Settled>,
): Promise<Settled> {
  const replies: Reply[] = []
  async function reply(input: Fields, below: Flight): Promise<Fields> {
    const settled = await bottom(input, below)
    const sent = toModResult(event, settled, replies.length + 1)
    replies.push({ settled, sent })
    return sent
  }
  const final = await recorded(conversation, event, envelope, flight, own =>
    raise(conversation, event, envelope, own, reply).catch(error => withhold(conversation, replies, error)),
  )
  if (typeof final.deny === 'string') return { deny: final.deny }

  const kept = replies.findLast(
    ({ sent }) =>
      'result' in sent && sent.isError === final.isError && cameBackUnchanged(final.result, sent.result),
  )
  if (kept && final.text !== undefined && final.text !== kept.sent.text) {
    const message = `A hook on ${event} changed \`text\` but not \`result\`, so the model reads the result as it was.`
    conversation.report(problem('text-not-applied', NOWHERE, message))
  }
  return fromModResult(event, final, kept?.settled, replies.at(-1)?.settled)
}

/** The tool has run, so a result too large for the mods to check is withheld and the call does not reject. */
function withhold(conversation: Conversation, replies: readonly Reply[], error: unknown): Fields {
  const excess = copyForMods(replies.at(-1)?.sent)
  if (!(excess instanceof LimitError)) throw error
  const deny = `The tool ran, and its result was withheld. ${excess.message}`
  conversation.report(problem('event-too-large', NOWHERE, deny))
  return { deny }
}

/** What `next` resolves to. As in Claude Code, a refusal from beneath `tool.call` looks like a failed tool. */
export function toModResult(event: ToolEvent, settled: Settled, ref = 1): Fields {
  if ('result' in settled) {
    const { isEnd: _isEnd, content: _content, ...answer } = settled
    return { ref, ...answer, text: textOf(settled.result) }
  }
  const text = 'deny' in settled ? settled.deny : DEFERRED
  return event === 'tool.run' ? { deny: text } : { ref, result: `Error: ${text}`, text, isError: true }
}

function fromModResult(event: ToolEvent, final: Fields, kept?: Settled, last?: Settled): Settled {
  if (kept && !('result' in kept)) return kept
  // A refusal stays one when a hook only rewords it.
  if (!kept && final.isError && last && !('result' in last)) {
    return 'deny' in last ? { deny: textOf(final.result) } : last
  }
  const isRun = event === 'tool.run'
  return {
    ...kept,
    result: kept ? kept.result : final.result,
    context: stringsIn(final.context),
    ...(final.isError === true && { isError: true }),
    ...(isRun && Array.isArray(final.content) && { content: final.content }),
    ...(isRun && final.isEnd === true && { isEnd: true }),
  }
}
