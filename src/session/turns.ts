import type { ClassicOutcome } from '../classic/index.ts'
import type { Fields } from '../events/data.ts'
import { problem } from '../events/problem.ts'
import { isHeard, raiseClassic, reasonOf, stopOf } from './classic.ts'
import type { Conversation } from './conversation.ts'
import { ECHOES } from './echoes.ts'
import type { Flight } from './flight.ts'
import { NOWHERE } from './listeners.ts'
import type { Loop, Turn } from './loop.ts'
import type { TurnEnded, TurnOutcome } from './outcomes.ts'
import { announce } from './raise.ts'
import type { TurnEnd } from './types.ts'

/** How many times in a row Stop hooks may send the model back. */
const STOP_CAP = 8

/** Resolves to the turn's id. */
export async function startTurn(
  conversation: Conversation,
  loop: Loop,
  text: string,
  flight: Flight,
): Promise<string> {
  const { id: turnId } = loop.beginTurn()
  const input = { text, turnId, ...(loop.agent && { agentId: loop.agent.id }) }
  await announce(conversation, 'turn.start', input, flight, ECHOES['turn.start'])
  return turnId
}

export function toTurnEnd(end: string | TurnEnd = {}): TurnEnd {
  return typeof end === 'string' ? { answer: end } : end
}

export async function finishTurn(conversation: Conversation, loop: Loop, end: TurnEnd): Promise<TurnOutcome> {
  const { answer = '', reason = 'answer', error = 'unknown', signal } = end
  const flight = { signal }
  const turn = loop.turn ?? loop.beginTurn()
  if (answer) loop.transcript.add({ role: 'assistant', content: [{ type: 'text', text: answer }] })

  if (reason === 'answer') {
    const event = loop.agent ? 'SubagentStop' : 'Stop'
    if (loop.agent && isHeard(conversation, event)) loop.transcript.flush()
    const outcome = await raiseClassic(conversation, event, stopFields(loop, turn, answer), flight)
    if (continues(conversation, turn, outcome))
      return { continueWith: sendBack(conversation, loop, turn, outcome) }
    const stop = stopOf(outcome)
    return { ...(await completeTurn(conversation, loop, turn, end)), ...(stop && { stop }) }
  }
  if (reason === 'error') {
    await raiseClassic(conversation, 'StopFailure', { error, last_assistant_message: answer }, flight)
  } else if (!loop.agent) {
    await raiseClassic(conversation, 'Interrupt', { source: 'user', reason: 'stop' }, flight)
  }
  return completeTurn(conversation, loop, turn, end)
}

function stopFields({ agent, transcript }: Loop, turn: Turn, answer: string): Fields {
  return {
    stop_hook_active: turn.isContinued,
    ...(agent && { agent_id: agent.id, agent_type: agent.type, agent_transcript_path: transcript.path }),
    last_assistant_message: answer,
    background_tasks: [],
    session_crons: [],
  }
}

function continues(conversation: Conversation, turn: Turn, outcome: ClassicOutcome): boolean {
  if (turn.isStopped || !outcome.continue || (!outcome.blocked && outcome.context.length === 0)) return false
  const cap = conversation.numberSetting('CLAUDE_CODE_STOP_HOOK_BLOCK_CAP') ?? STOP_CAP
  if (turn.continuations < cap) return true
  const message = `Stop hooks sent the model back ${cap} times in a row, so the turn ends although they still object.`
  conversation.report(problem('stop-cap-reached', NOWHERE, message))
  return false
}

/** What the model reads next. */
function sendBack(conversation: Conversation, loop: Loop, turn: Turn, outcome: ClassicOutcome): string {
  turn.isContinued = true
  turn.continuations++
  const waiting = loop.agent ? [] : conversation.takeContext()
  const text = [...(outcome.blocked ? [reasonOf(outcome)] : []), ...outcome.context, ...waiting].join('\n\n')
  loop.transcript.add({ role: 'user', content: `Stop hook feedback:\n${text}` })
  return text
}

async function completeTurn(
  conversation: Conversation,
  loop: Loop,
  turn: Turn,
  end: TurnEnd,
): Promise<TurnEnded> {
  const { answer = '', reason = 'answer', usage, signal } = end
  loop.turn = undefined
  const input = {
    answer,
    durationMs: Math.round(performance.now() - turn.startedAt),
    isAborted: reason === 'aborted',
    turnId: turn.id,
    reason,
    ...(usage && { usage }),
    ...(loop.agent && { agentId: loop.agent.id }),
  }
  const { text } = await announce(conversation, 'turn.complete', input, { signal }, ECHOES['turn.complete'])
  return { text: String(text) }
}
