import type { Tier } from '../events/origin.ts'

const NAME = String.raw`[A-Za-z_$][\w$-]*`
const PATTERN = new RegExp(String.raw`^(?:\*|!?${NAME}(?:\.${NAME})*(?:\.\*)?)$`)

/** A name, `*`, `ns.*`, or `!` before a name or `ns.*`. */
export function isPattern(text: unknown): text is string {
  return typeof text === 'string' && PATTERN.test(text)
}

export function selects(pattern: string, event: string): boolean {
  if (pattern.startsWith('!')) return !selects(pattern.slice(1), event)
  return pattern.endsWith('*') ? event.startsWith(pattern.slice(0, -1)) : pattern === event
}

/** Whether a hook on `pattern` is asked at `event`. A few events must be asked for by name. */
export function hears(pattern: string, tier: Tier, event: string): boolean {
  if (pattern === event) return true
  if (event === 'tool.run' || event === 'ui.key') return false
  const isCatchAll = pattern === '*' || pattern.startsWith('!')
  if (isCatchAll && tier !== 'builtin' && event.startsWith('telemetry.')) return false
  return selects(pattern, event)
}

export const REPEATED_PATTERN =
  'This pattern already has a hook without a matcher. Join the two, or give one the matcher {}.'
