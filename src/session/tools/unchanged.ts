import { isDeepStrictEqual } from 'node:util'
import { toPlain } from '../../mods/copy.ts'

/** Whether `after`, which came back from the mods, is only their plain copy of `before`. */
export function cameBackUnchanged(after: unknown, before: unknown): boolean {
  return Object.is(after, before) || isDeepStrictEqual(after, toPlain(before))
}
