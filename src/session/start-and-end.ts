import type { ClassicOutcome } from '../classic/index.ts'
import { BUDGETS } from '../events/limits.ts'
import { raiseClassic } from './classic.ts'
import type { Conversation } from './conversation.ts'
import { ECHOES } from './echoes.ts'
import type { Flight } from './flight.ts'
import { announce } from './raise.ts'

/** The most that a handler's `timeout` can raise the budget of a session's end to. */
const LONGEST_END_MS = 60_000

/** Raises SessionStart, which comes before the mods' own start. */
export function startHandlers(conversation: Conversation): Promise<ClassicOutcome> {
  const { source = 'startup', modelName } = conversation.options
  return raiseClassic(conversation, 'SessionStart', { source, ...(modelName && { model: modelName }) }, {})
}

export async function startMods(conversation: Conversation): Promise<void> {
  const { surface = null } = conversation.options
  const input = {
    cwd: conversation.cwd,
    surface,
    isInteractive: surface !== null || conversation.host.ask !== undefined,
  }
  await announce(conversation, 'session.start', input, {}, ECHOES['session.start'])
}

/** SessionEnd's hooks share one budget, and then those of `session.end` share another. */
export async function endSession(conversation: Conversation, reason: string): Promise<void> {
  const { id } = conversation
  const bounded = (): Flight => ({ deadline: performance.now() + endBudget(conversation) })
  await conversation.mods.finishWork()
  await raiseClassic(conversation, 'SessionEnd', { reason }, bounded())
  const input = { reason, sessionId: id, resume: { id } }
  await announce(conversation, 'session.end', input, bounded(), ECHOES['session.end'])
}

function endBudget(conversation: Conversation): number {
  const asked = conversation.classic
    .handlersOn('SessionEnd')
    .map(({ source, timeout = 0 }) => (source.plugin ? 0 : Math.min(timeout * 1000, LONGEST_END_MS)))
  const fixed = conversation.numberSetting('CLAUDE_CODE_SESSIONEND_HOOKS_TIMEOUT_MS')
  return fixed ?? Math.max(BUDGETS.sessionEndMs, ...asked)
}
