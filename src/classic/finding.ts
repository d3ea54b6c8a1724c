import type { Handler } from '../config/types.ts'
import { type Position, type Problem, problem } from '../events/problem.ts'
import type { CLASSIC_PROBLEMS } from '../events/problems/classic.ts'
import { redact } from '../system/redact.ts'

/** A failure or a trap. One wording serves both the handler's step and the problem that is reported. */
export interface Finding {
  readonly code: keyof typeof CLASSIC_PROBLEMS
  /** A clause, such as "exit 1 does not block; exit 2 does". */
  readonly why: string
  readonly fix?: string | undefined
  /** Default: the handler. */
  readonly at?: Position | undefined
}

export function toProblem({ code, why, fix, at }: Finding, handler: Handler): Problem {
  const { file, line } = at ?? handler
  const message = `At ${handler.event}, ${why}${/[.!?…]$/.test(why) ? '' : '.'}`
  return problem(code, { plugin: handler.plugin, file, line }, message, fix)
}

const LONGEST_EXCERPT = 300

/** Someone else's text as one short line that is safe to print and to log. */
export function excerpt(text: string): string {
  // A secret that the cut would split must still be recognized.
  const start = redact(text.trim().slice(0, 10 * LONGEST_EXCERPT))
  const line = start.slice(0, LONGEST_EXCERPT).replace(/[\s\p{Cc}]+/gu, ' ')
  return start.length > LONGEST_EXCERPT ? `${line}…` : line
}

export function quoted(...names: readonly string[]): string {
  return names.map(name => `\`${excerpt(name)}\``).join(', ')
}

/** `why`, followed by what the handler said, if anything. */
export function withDetail(why: string, detail: string | null): string {
  return detail?.trim() ? `${why}: ${excerpt(detail)}` : why
}
