import type { Fields } from '../events/data.ts'

export type Decision = 'allow' | 'ask' | 'defer' | 'deny'
export type ElicitationAction = 'accept' | 'cancel' | 'decline'

/** What classic handlers made of one event. One handler's answer has the same shape as that of many. */
export interface ClassicOutcome {
  /** Handlers started, with background ones and ones that could not start. */
  readonly ran: number
  /** The event acts on a block. False for an ask, a defer and a bare `continue: false`. */
  readonly blocked: boolean
  /** The handlers' own verdict, at the events that take one. */
  readonly decision: Decision | null
  /** The reason for the block or the decision. */
  readonly reason: string | null
  readonly updatedInput: Fields | null
  /** What replaces the tool's output, or null. */
  readonly updatedOutput: unknown
  /** What the model should read. */
  readonly context: readonly string[]
  /** False when the turn must end. At Stop, that beats a block. */
  readonly continue: boolean
  readonly stopReason: string | null
  /** What the person should read. */
  readonly systemMessages: readonly string[]
  /** Failures that did not block. */
  readonly errors: number
  readonly worktreePath: string | null

  /** At PreCompact, text that joins the summary's instructions. */
  readonly instructions?: readonly string[]
  /** Notification sequences that are safe to write to a terminal. */
  readonly terminalSequences?: readonly string[]
  readonly watchPaths?: readonly string[]
  readonly updatedPermissions?: readonly unknown[]
  readonly sessionTitle?: string
  readonly initialUserMessage?: string
  readonly suppressOriginalPrompt?: boolean
  readonly reloadSkills?: boolean
  readonly retry?: boolean
  readonly displayContent?: string
  readonly classifierContext?: string
  readonly action?: ElicitationAction
  readonly content?: Fields
}

export const NO_OUTCOME: ClassicOutcome = Object.freeze({
  ran: 0,
  blocked: false,
  decision: null,
  reason: null,
  updatedInput: null,
  updatedOutput: null,
  context: Object.freeze([]),
  continue: true,
  stopReason: null,
  systemMessages: Object.freeze([]),
  errors: 0,
  worktreePath: null,
})

/** Weakest first. */
const DECISIONS = [null, 'allow', 'ask', 'defer', 'deny']
const ACTIONS = [undefined, 'accept', 'cancel', 'decline']

const LISTS = [
  'context',
  'systemMessages',
  'instructions',
  'terminalSequences',
  'watchPaths',
  'updatedPermissions',
] as const
const FLAGS = ['suppressOriginalPrompt', 'reloadSkills', 'retry'] as const

export function isStronger(one: Decision | null, other: Decision | null): boolean {
  return DECISIONS.indexOf(one) > DECISIONS.indexOf(other)
}

/** Folds two outcomes, given in configuration order. Lists add up, and the later of two single values wins. */
export function mergeOutcomes(first: ClassicOutcome, second: ClassicOutcome): ClassicOutcome {
  if (first === NO_OUTCOME) return second
  if (second === NO_OUTCOME) return first
  const worktreePath = first.worktreePath ?? second.worktreePath
  const merged: ClassicOutcome = {
    ...first,
    ...second,
    ...mergeVerdicts(first, second),
    ...mergeElicitations(first, second),
    ran: first.ran + second.ran,
    errors: first.errors + second.errors,
    updatedOutput: second.updatedOutput ?? first.updatedOutput,
    continue: first.continue && second.continue,
    stopReason: joinReasons(first.stopReason, second.stopReason),
    worktreePath,
    // One worktree is enough, whatever became of the other handlers.
    ...(worktreePath !== null && { blocked: false, reason: null }),
  }
  for (const name of LISTS) {
    const [some, more] = [first[name], second[name]]
    if (some && more) Object.assign(merged, { [name]: [...some, ...more] })
  }
  for (const name of FLAGS) if (first[name]) Object.assign(merged, { [name]: true })
  return merged.decision === 'deny' ? withoutGrants(merged) : merged
}

/** Takes out what only counts when the call goes ahead. */
export function withoutGrants({ updatedPermissions: _, ...outcome }: ClassicOutcome): ClassicOutcome {
  return { ...outcome, updatedInput: null }
}

type Verdict = Pick<ClassicOutcome, 'blocked' | 'decision' | 'reason' | 'updatedInput'>

function mergeVerdicts(first: Verdict, second: Verdict): Verdict {
  // The person is asked about the input as it stood, so a later allow cannot swap it.
  const isAllowAfterAsk = first.decision === 'ask' && second.decision === 'allow'
  const updatedInput = isAllowAfterAsk ? first.updatedInput : (second.updatedInput ?? first.updatedInput)
  const { decision, reason } = isStronger(first.decision, second.decision) ? first : second
  const blocked = first.blocked || second.blocked
  if (decision === null) return { blocked, decision, reason: joinReasons(first.reason, reason), updatedInput }
  return {
    blocked,
    decision,
    reason: reason ?? (first.decision === decision ? first.reason : null),
    updatedInput,
  }
}

function mergeElicitations(first: ClassicOutcome, second: ClassicOutcome): Partial<ClassicOutcome> {
  const { action, content } = ACTIONS.indexOf(first.action) > ACTIONS.indexOf(second.action) ? first : second
  return action ? { action, content } : {}
}

function joinReasons(first: string | null, second: string | null): string | null {
  return first === null || second === null ? (first ?? second) : `${first}\n${second}`
}
