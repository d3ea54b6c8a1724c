import type { ClassicOutcome } from '../../classic/index.ts'
import type { Fields } from '../../events/data.ts'
import { untilAborted } from '../../system/abort.ts'
import { reasonOf } from '../classic.ts'
import type { Conversation } from '../conversation.ts'
import type { Flight } from '../flight.ts'
import type { Ask, Question, ToolUse, Verdict } from '../host.ts'
import { raise, recorded } from '../raise.ts'
import type { Screened } from './screening.ts'

const ALLOW: Verdict = { decision: 'allow' }

/** The host's own verdict on a call. */
export async function hostVerdict(
  conversation: Conversation,
  use: ToolUse,
  flight: Flight,
): Promise<Verdict> {
  const { checkPermission } = conversation.host
  if (!checkPermission) return ALLOW
  const context = conversation.hostContext(flight)
  const given = checkPermission(use, context)
  const verdict = given instanceof Promise ? await untilAborted(given, context.signal) : await given
  if (['allow', 'ask', 'deny'].includes(verdict?.decision)) return verdict
  throw new TypeError("host.checkPermission must return { decision: 'allow' | 'ask' | 'deny' }.")
}

/** Raises `tool.check`, whose bottom is the verdict of the PreToolUse hooks and the host together. */
export async function check(
  conversation: Conversation,
  use: ToolUse,
  { outcome, managed }: Omit<Screened, 'input'>,
  flight: Flight,
): Promise<Verdict> {
  const given = outcome.blocked
    ? byHook('deny', reasonOf(outcome))
    : combine(outcome, await hostVerdict(conversation, use, flight))
  if (!conversation.mods.hears('tool.check')) return given
  const question = toQuestion(use)
  const verdict = await recorded(conversation, 'tool.check', question, flight, own =>
    askMods(conversation, question, given, own),
  )
  return managed.decision === 'ask' && verdict.decision === 'allow' ? byHook('ask', managed.reason) : verdict
}

/** Puts a question to the person, for no longer than the answer is wanted. */
export function askPerson(
  conversation: Conversation,
  ask: Ask,
  question: Question,
  flight: Flight,
): Promise<boolean | string | undefined> {
  const context = conversation.hostContext(flight)
  return untilAborted(Promise.resolve(ask(question, context)), context.signal)
}

async function askMods(
  conversation: Conversation,
  question: Fields,
  given: Verdict,
  flight: Flight,
): Promise<Verdict> {
  const run = async (skipsUsers: boolean): Promise<Verdict> =>
    (await raise(conversation, 'tool.check', question, flight, () => given, {
      skipsUsers,
    })) as unknown as Verdict
  const { configuration, mods } = conversation.loaded
  // A user's mod nests outside these, where it could overturn or dodge them. So they are first asked without it.
  const mayBeOverturned = given.decision === 'deny' || mods.some(({ tier }) => tier === 'append')
  if (!configuration.isGuarded || !mayBeOverturned) return run(false)
  const floor = await run(true)
  return floor.decision === 'deny' ? floor : run(false)
}

/** A hook's `ask` holds against the host's `allow`, and its `allow` settles an `ask` that no rule is behind. */
function combine({ decision, reason }: ClassicOutcome, host: Verdict): Verdict {
  if (host.decision === 'deny') return host
  if (decision === 'ask') return byHook('ask', reason)
  return decision === 'allow' && host.rule === undefined ? byHook('allow', reason) : host
}

function byHook(decision: Verdict['decision'], reason: string | null): Verdict & { hook: string } {
  return { decision, ...(reason && { reason }), hook: 'PreToolUse' }
}

function toQuestion({ tool, input, id, agentId }: ToolUse): Fields {
  return { tool, input, tool_use_id: id, ...(agentId !== undefined && { agentId }) }
}
