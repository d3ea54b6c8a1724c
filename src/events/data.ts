/** An event's input or result, before its row has narrowed it. */
export type Fields = Readonly<Record<string, unknown>>

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** The text of anything thrown, from any realm. */
export function messageOf(error: unknown): string {
  return isFields(error) && typeof error.message === 'string' ? error.message : String(error)
}

/** JSON text, or undefined for a value that has none, such as one with a cycle. */
export function jsonOf(value: unknown): string | undefined {
  // A replacer makes it several times as slow, and few values need one.
  return stringify(value) ?? stringify(value, bigintsAsText)
}

function stringify(value: unknown, replacer?: typeof bigintsAsText): string | undefined {
  try {
    return JSON.stringify(value, replacer)
  } catch {
    return undefined
  }
}

/** A replacer for `JSON.stringify`, which would throw on a BigInt. */
export function bigintsAsText(_key: string, value: unknown): unknown {
  return typeof value === 'bigint' ? String(value) : value
}
