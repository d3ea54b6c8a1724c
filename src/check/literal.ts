import { isFields } from '../events/data.ts'

/** Stands for a value that only running the code would show. */
export const UNKNOWN = Symbol('unknown')

/** The key under which an object notes that it may have more keys than are written. */
export const MORE_KEYS = '...'

/** Stands for text of which only the type is known. */
export const SOME_TEXT = '\u2026'

export function isOpen(value: unknown): boolean {
  return value === UNKNOWN || (isFields(value) && MORE_KEYS in value)
}

/** Whether nothing in `value` waits for the code to run, apart from the words of its texts. */
export function isSettled(value: unknown): boolean {
  if (isOpen(value)) return false
  return typeof value !== 'object' || value === null || Object.values(value).every(isSettled)
}
