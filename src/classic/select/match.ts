import type { Finding } from '../finding.ts'
import { REGEX_LIMIT_MS } from '../patterns.ts'

/** What a matcher or an `if` rule made of an event. */
export type Match =
  | { readonly kind: 'hit' }
  | { readonly kind: 'miss'; readonly why: string; readonly finding?: Finding }
  /** It could not be tested, so the handler runs in case it is a guard. */
  | { readonly kind: 'unsure'; readonly finding: Finding }

export const HIT: Match = { kind: 'hit' }

export function miss(why: string): Match {
  return { kind: 'miss', why }
}

/** A miss that the author is unlikely to have meant. */
export function trap(finding: Finding): Match {
  return { kind: 'miss', why: finding.why, finding }
}

export function tooSlow(pattern: string): Match {
  const why = `${pattern} took over ${REGEX_LIMIT_MS} ms, so the handler ran untested`
  return { kind: 'unsure', finding: { code: 'pattern-too-slow', why } }
}

/** The names that select a tool: its own, then any that it used to have. */
export function toolNames(tool: string): string[] {
  return tool === 'Agent' ? [tool, 'Task'] : [tool]
}
