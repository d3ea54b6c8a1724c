import { randomUUID } from 'node:crypto'
import type { ClassicOutcome } from '../classic/index.ts'
import type { Fields } from '../events/data.ts'
import {
  MANAGED_FIRST,
  reasonOf,
  refuses,
  runManaged,
  runOthers,
  skipOthers,
  stopOf,
  suppression,
} from './classic.ts'
import type { Conversation } from './conversation.ts'
import type { Flight } from './flight.ts'
import type { PromptDropped, PromptOutcome } from './outcomes.ts'
import { raise, recorded, skipMods } from './raise.ts'
import { stringsIn } from './text.ts'
import { startTurn } from './turns.ts'
import type { Prompt } from './types.ts'

const EVENT = 'UserPromptSubmit'

/** A prompt that the classic hooks let in. */
interface Admitted {
  readonly text: string
  readonly context: readonly string[]
  readonly drop?: undefined
}

export function submitPrompt(
  conversation: Conversation,
  { text, attachments, signal }: Prompt,
): Promise<PromptOutcome> {
  if (typeof text !== 'string') throw new TypeError('A prompt is a string, or { text }.')
  signal?.throwIfAborted()
  const input = { text, ...(attachments && { attachments }), wait: false, origin: { kind: 'composer' } }
  conversation.promptId = randomUUID()

  return recorded(conversation, 'prompt.submit', input, { signal }, async flight => {
    const managed = await runManaged(conversation, EVENT, { prompt: text }, flight)
    if (refuses(managed)) {
      skipMods(conversation, 'prompt.submit', flight, MANAGED_FIRST)
      return dropByManaged(conversation, managed, flight)
    }

    let outcome: PromptOutcome | undefined
    const { drop } = await raise(conversation, 'prompt.submit', input, flight, async (e, below) => {
      const admitted = await admit(conversation, e, below, e.text === text ? managed : undefined)
      outcome = admitted.drop === undefined ? await enter(conversation, admitted, below) : admitted
      return toModResult(e, admitted)
    })
    if (!outcome) skipOthers(conversation, EVENT, flight, 'never reached: a mod answered prompt.submit first')
    if (typeof drop === 'string') return { ...(outcome?.drop !== undefined && outcome), drop }
    return outcome ?? { drop: 'A mod answered the prompt without passing it on.' }
  })
}

/** The bottom of a `prompt.submit` that `submitPrompt` did not raise. A mod's prompt goes on to the host. */
export async function servePrompt(conversation: Conversation, e: Fields, flight: Flight): Promise<Fields> {
  const isMods = (flight.scope?.origin.tier ?? 'core') !== 'core'
  if (isMods && !conversation.host.onPrompt)
    throw new Error('The host takes no prompts: it has no `onPrompt`.')
  const admitted = await admit(conversation, e, flight)
  if (admitted.drop !== undefined) return { drop: admitted.drop }
  if (!isMods) return toModResult({ ...e, context: admitted.context }, admitted)
  conversation.main.transcript.add({ role: 'user', content: admitted.text })
  if (!conversation.main.turn) await startTurn(conversation, conversation.main, admitted.text, flight)
  conversation.wake(admitted)
  return toModResult(e, admitted)
}

/** The classic hooks' word on a prompt. `judged` is the managed hooks', if they have seen this very text. */
async function admit(
  conversation: Conversation,
  e: Fields,
  flight: Flight,
  judged?: ClassicOutcome,
): Promise<Admitted | PromptDropped> {
  const text = String(e.text)
  const managed = judged ?? (await runManaged(conversation, EVENT, { prompt: text }, flight))
  if (refuses(managed)) return dropByManaged(conversation, managed, flight)
  const others = await runOthers(conversation, EVENT, { prompt: text }, flight)
  if (refuses(others)) return dropped(others)
  conversation.title = managed.sessionTitle ?? others.sessionTitle ?? conversation.title
  return { text, context: [...stringsIn(e.context), ...managed.context, ...others.context] }
}

async function enter(
  conversation: Conversation,
  { text, context }: Admitted,
  flight: Flight,
): Promise<PromptOutcome> {
  conversation.prompts++
  conversation.main.transcript.add({ role: 'user', content: text })
  const turnId = await startTurn(conversation, conversation.main, text, flight)
  return { text, context: [...context, ...conversation.takeContext()], turnId }
}

function toModResult({ text, context, origin }: Fields, { drop }: Admitted | PromptDropped): Fields {
  return drop === undefined ? { text, ...(stringsIn(context).length > 0 && { context }), origin } : { drop }
}

function dropByManaged(conversation: Conversation, managed: ClassicOutcome, flight: Flight): PromptDropped {
  skipOthers(conversation, EVENT, flight, MANAGED_FIRST)
  return dropped(managed)
}

function dropped(outcome: ClassicOutcome): PromptDropped {
  const stop = stopOf(outcome)
  return { drop: reasonOf(outcome), ...(stop && { stop }), ...suppression(outcome) }
}
