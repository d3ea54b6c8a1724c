// The lines of the audit log. Within a version, fields are only ever added.
import type { Step } from '../../events/record.ts'
import type { HookInfo } from '../../session/types.ts'

export const VERSION = 1

/** Why a bridge gave up on a call that the hooks let through. The log must not call that a refusal. */
export const NO_RESULT = 'The turn ended without a result for this call, which may or may not have run.'

interface Line {
  readonly version: typeof VERSION
  /** ISO 8601, in UTC. */
  readonly time: string
  /** The agent that the hooks ran in, such as `codex`. */
  readonly host: string
}

/** What one hook did. `changed` holds paths and no values, since a result may be what the hook redacted. */
export interface AuditStep extends Omit<Step, 'changes' | 'depth'> {
  readonly changed: readonly string[]
}

/** What a dispatch came to. */
export interface Decision {
  readonly session: string
  readonly event: string
  readonly decision: 'passed' | 'changed' | 'answered' | 'refused' | 'failed' | 'unfinished'
  readonly reason?: string | undefined
  readonly ms: number
  readonly input: unknown
  /** Present when a hook rewrote the input. */
  readonly inputAfter?: unknown
  readonly steps: readonly AuditStep[]
}

export interface DecisionLine extends Line, Decision {
  readonly type: 'decision'
}

/** The hooks that a process loaded, without which the log could not tell those that never fired. */
export interface HooksLine extends Line {
  readonly type: 'hooks'
  readonly hooks: readonly HookInfo[]
}

export type AuditLine = DecisionLine | HooksLine
