import type { Origin } from './origin.ts'
import type { Problem } from './problem.ts'

export type StepOutcome =
  /** Its matcher or `if` rule did not select the event. */
  | 'unmatched'
  /** It matched but was left out: bypassed, a duplicate, switched off, or never reached. */
  | 'skipped'
  /** It ran and changed nothing. */
  | 'passed'
  /** It rewrote the input or the result, or added context. */
  | 'changed'
  /** It gave the result itself, or a decision short of a refusal. */
  | 'answered'
  | 'refused'
  /** It was left running and decides nothing. */
  | 'background'
  | 'did-not-start'
  | 'crashed'
  | 'timed-out'

/** One field that a hook changed, such as `input.command`. */
export interface Change {
  readonly path: string
  readonly before: unknown
  readonly after: unknown
}

/** What one hook did with one event, whether it matched or not. */
export interface Step {
  readonly event: string
  readonly kind: 'mod' | 'classic'
  /** The plugin's name, or for a settings hook the kind of settings. */
  readonly plugin: string
  readonly file: string
  readonly line: number
  /** How many hooks on this event it runs inside. */
  readonly depth: number
  readonly outcome: StepOutcome
  readonly why: string
  /** Its own time, without what ran beneath it. */
  readonly ms: number
  readonly changes: readonly Change[]
}

/** One dispatch, told in full. Every explanation is one of these, printed. */
export interface DispatchRecord {
  readonly sessionId: string
  readonly event: string
  readonly origin: Origin
  readonly input: unknown
  readonly outcome: unknown
  /** Set when the dispatch rejected. */
  readonly error?: string
  /** Epoch milliseconds. */
  readonly startedAt: number
  readonly ms: number
  /** Outermost first, with the steps of the events raised beneath this one. */
  readonly steps: readonly Step[]
  readonly problems: readonly Problem[]
}
