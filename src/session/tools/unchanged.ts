import { isDeepStrictEqual } from 'node:util'
import { LimitError, toPlain } from '../../mods/copy.ts'

/** Whether `after`, which came back from the mods, is only their plain copy of `before`. */
export function cameBackUnchanged(after: unknown, before: unknown): boolean {
  if (Object.is(after, before)) return true
  const copy = copyForMods(before)
  return !(copy instanceof LimitError) && isDeepStrictEqual(after, copy)
}

/** The value as mods see it, or the limit that keeps them from seeing it. */
export function copyForMods(value: unknown): unknown {
  try {
    return toPlain(value)
  } catch (error) {
    if (error instanceof LimitError) return error
    throw error
  }
}
