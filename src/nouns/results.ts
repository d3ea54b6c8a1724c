import { type Fields, isFields } from '../events/data.ts'

/** A call's bare value as the result that hooks see. A versioned read keeps its version beside the value. */
export function toResult(event: string, e: Fields, value: unknown): Fields {
  return event === 'store.get' && e.isVersioned === true && isFields(value) ? value : { value }
}

/** The value of a call that a noun raised beneath its own. Throws when a hook refused it. */
export function unwrap(event: string, result: unknown): unknown {
  const { deny, value } = isFields(result) ? result : {}
  if (deny !== undefined) throw new Error(`A hook on ${event} refused it: ${deny}`)
  return value
}
