import * as v from 'valibot'
import { type Fields, isFields } from '../data.ts'
import type { Origin } from '../origin.ts'

// The vocabulary of the rows. An object shape lets unknown keys through, as the reference does.

export const string = v.string()
export const number = v.number()
export const boolean = v.boolean()
export const strings = v.array(string)
export const fields = objectOf<Fields>()

export const maybeString = v.optional(string)
export const maybeNumber = v.optional(number)
export const maybeBoolean = v.optional(boolean)
export const maybeStrings = v.optional(strings)
export const maybeCount = v.optional(v.pipe(number, v.safeInteger(), v.minValue(0)))
export const stringOrNull = v.nullable(string)

const UNCHECKED: v.GenericSchema = v.optional(v.unknown())

/** A field that has a type for authors and is not checked when a hook runs. */
export function typed<T>(): v.GenericSchema<T> {
  return UNCHECKED as v.GenericSchema<T>
}

/** An object, of which nothing more is checked. */
export function objectOf<T extends object>(): v.GenericSchema<T> {
  return { ...v.custom<T>(isFields), expects: 'Object' }
}

export function listOf<T extends object>(): v.GenericSchema<readonly T[]> {
  return v.array(objectOf<T>())
}

/** Like `typed`, for a field that may be absent. */
export function maybe<T>(): v.OptionalSchema<v.GenericSchema<T>, undefined> {
  return UNCHECKED as v.OptionalSchema<v.GenericSchema<T>, undefined>
}

export const provider = typed<Origin>()
