/** The most that one call moves: a file read, a body, a program's output, a whole store. */
export const MAX_BYTES = 4 * 1024 * 1024
export const MAX_BYTES_TEXT = '4 MiB'

const DEFAULT_TIMEOUT_MS = 30_000
const MAX_TIMEOUT_MS = 600_000

/** Throws unless `value` is absent or a whole number in the range. */
export function checkWhole(name: string, value: unknown, min: number, max = Number.MAX_SAFE_INTEGER): void {
  if (value === undefined) return
  if (typeof value === 'number' && Number.isInteger(value) && value >= min && value <= max) return
  const range = max === Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max}`
  throw new Error(`\`${name}\` must be a whole number ${range}, but it is ${JSON.stringify(value)}.`)
}

/** The time that a request or a program may take. */
export function timeoutOf(timeoutMs: number = DEFAULT_TIMEOUT_MS): number {
  checkWhole('timeoutMs', timeoutMs, 1, MAX_TIMEOUT_MS)
  return timeoutMs
}
