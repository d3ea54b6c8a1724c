const KIB = 1024
const MIB = 1024 * KIB

/** Past any of these comes a quick refusal that names the limit. */
export const LIMITS = {
  eventBytes: 64 * MIB,
  nesting: 1000,
  handlerOutputBytes: 16 * MIB,
  configFileBytes: 5 * MIB,
  sourceFileBytes: MIB,
  moduleBytes: 8 * MIB,
  sandboxMemoryBytes: 2048 * MIB,
} as const

/** A mod hook's time limits, in milliseconds. */
export const BUDGETS = {
  hookMs: 10_000,
  catchMs: 1000,
  lingerMs: 5000,
  sessionEndMs: 1500,
} as const

/** Node runs a longer timer at once. */
export const MAX_TIMER_MS = 2 ** 31 - 1

/** Also true of a value that holds itself. */
export function isTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return false
  return depth === LIMITS.nesting || Object.values(value).some(item => isTooDeep(item, depth + 1))
}
