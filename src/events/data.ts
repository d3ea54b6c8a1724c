/** An event's input or result, before its row has narrowed it. */
export type Fields = Readonly<Record<string, unknown>>

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** The text of anything thrown, from any realm. */
export function messageOf(error: unknown): string {
  return isFields(error) && typeof error.message === 'string' ? error.message : String(error)
}
