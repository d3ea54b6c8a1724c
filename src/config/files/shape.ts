import * as v from 'valibot'
import { type Fields, isFields } from '../../events/data.ts'
import type { Position } from '../../events/problem.ts'
import type { Key, Located } from './document.ts'

// A schema's message finishes the sentence "… must be".
export const text = v.string('text')
export const flag = v.boolean('true or false')
export const number = v.number('a number')
export const texts = v.array(text, 'a list of texts')
export const fields = v.custom<Fields>(isFields, 'an object')

export function oneOf<const Choices extends readonly string[]>(
  choices: Choices,
): v.PicklistSchema<Choices, string> {
  return v.picklist(choices, `one of ${quoted(choices)}`)
}

/** An object with any keys. Valibot alone would take an array for one. */
export function mapOf<Value>(value: v.GenericSchema<unknown, Value>): Shape<Record<string, Value>> {
  return v.pipe(fields, v.record(text, value))
}

export function objectOf<const Entries extends v.ObjectEntries>(
  entries: Entries,
): Shape<v.InferOutput<v.ObjectSchema<Entries, undefined>>> {
  return v.pipe(
    fields,
    v.transform((value): unknown => value),
    v.object(entries),
  )
}

function quoted(names: readonly string[]): string {
  return names.map(name => JSON.stringify(name)).join(', ')
}

export type Shape<Value> = v.GenericSchema<unknown, Value>

export interface Mismatch {
  readonly at: Position
  readonly message: string
}

/** The checked value, or each way in which it does not fit. Messages never quote it: it may be a secret. */
export function fit<Value>(
  shape: Shape<Value>,
  located: Located,
  subject: string,
): { readonly value?: Value; readonly mismatches: readonly Mismatch[] } {
  const { success, output, issues = [] } = v.safeParse(shape, located.value)
  if (success) return { value: output, mismatches: [] }
  const mismatches = issues.map(issue => {
    const path = (issue.path ?? []).map(step => step.key as Key)
    const at = located.at(...path)
    const name = path.length > 0 ? `"${path.join('.')}" of ${subject}` : subject
    const fault = at.isPresent ? `must be ${issue.message}` : 'is missing'
    return { at, message: `${name.charAt(0).toUpperCase()}${name.slice(1)} ${fault}.` }
  })
  return { mismatches }
}
