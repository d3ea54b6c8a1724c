import { isDeepStrictEqual } from 'node:util'
import { isFields } from './data.ts'
import type { Change } from './record.ts'

/** What differs between two values: field by field when both are objects, else as a whole. */
export function differences(path: string, before: unknown, after: unknown): Change[] {
  if (!isFields(before) || !isFields(after))
    return isDeepStrictEqual(before, after) ? [] : [{ path, before, after }]
  return Object.keys({ ...before, ...after })
    .filter(key => !isDeepStrictEqual(before[key], after[key]))
    .map(key => ({ path: `${path}.${key}`, before: before[key], after: after[key] }))
}
