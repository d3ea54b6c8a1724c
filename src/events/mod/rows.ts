import * as v from 'valibot'
import { isFields } from '../data.ts'
import type { EventRow, Refusal } from '../row.ts'
import { string } from './fields.ts'

type Entries = v.ObjectEntries
type None = Record<never, never>
type Traits = Pick<EventRow, 'summary' | 'servedBy' | 'budgetMs' | 'refusal' | 'isOwned' | 'isSealed'>

/** The fields of `e`, by what a hook may do to them. */
interface Input<Open, Pinned, Restored> {
  /** A hook may rewrite these. */
  readonly open?: Open
  /** A hook must pass these on as they came. */
  readonly pinned?: Pinned
  /** Pinned too, but put back when a hook leaves them out. */
  readonly restored?: Restored
  /** Those of `open` that are put back when a hook leaves them out. */
  readonly kept?: readonly (keyof NoInfer<Open> & string)[]
}

/** A row that remembers its types, from which the public ones are read. */
export interface TypedRow<Kind extends EventRow['kind'], E, Result, Chunk> extends EventRow {
  readonly kind: Kind
  /** The names of the fields of `e`. */
  readonly fields: readonly string[]
  readonly input: v.GenericSchema<E>
  readonly result: v.GenericSchema<Result>
  readonly chunk?: v.GenericSchema<Chunk>
}

type ObjectOf<T extends Entries> = v.InferInput<v.ObjectSchema<T, undefined>>

export function engineEvent<
  Result,
  Open extends Entries = None,
  Pinned extends Entries = None,
  Restored extends Entries = None,
  Chunk = never,
>(
  spec: Traits &
    Input<Open, Pinned, Restored> & { result: v.GenericSchema<Result>; chunk?: v.GenericSchema<Chunk> },
): TypedRow<'engine', ObjectOf<Open & Pinned & Restored>, Result, Chunk> {
  return makeRow('engine', spec, spec.result, spec.refusal)
}

export function call<
  Open extends Entries = None,
  Pinned extends Entries = None,
  Restored extends Entries = None,
  Chunk = never,
>(
  spec: Traits & Input<Open, Pinned, Restored> & { chunk?: v.GenericSchema<Chunk> },
): TypedRow<'call', ObjectOf<Open & Pinned & Restored>, unknown, Chunk> {
  return makeRow('call', spec, VALUE_OR_DENY, DENY)
}

// This runs for every row at every start, so it spreads nothing.
function makeRow<Kind extends EventRow['kind'], E, Result, Chunk>(
  kind: Kind,
  spec: Traits & Input<Entries, Entries, Entries> & { chunk?: v.GenericSchema<Chunk> },
  result: v.GenericSchema<Result>,
  refusal: Refusal | undefined,
): TypedRow<Kind, E, Result, Chunk> {
  const { summary, servedBy, budgetMs, isOwned, isSealed, chunk, open = {} } = spec
  const pinnedAndKept = Object.keys(spec.restored ?? {})
  const pinned = Object.keys(spec.pinned ?? {}).concat(pinnedAndKept)
  const restored = pinnedAndKept.concat(spec.kept ?? [])
  const fields = pinned.concat(Object.keys(open))
  // The chain compares a pinned field with the original, so its shape needs no check.
  const checked: v.GenericSchema = v.object(open)
  const input = checked as v.GenericSchema<E>
  return {
    kind,
    summary,
    servedBy,
    budgetMs,
    isOwned,
    isSealed,
    chunk,
    result,
    refusal,
    restored,
    pinned,
    fields,
    input,
  }
}

/** A refusal that is one string field. */
export function refusesWith(key: string): Refusal {
  return {
    make: reason => ({ [key]: reason }),
    read(result) {
      const reason = result[key]
      return typeof reason === 'string' ? reason : undefined
    },
  }
}

export const DENY = refusesWith('deny')

type Refused<Key extends string, Answer> = Record<Key, string> & { [K in keyof Answer]?: undefined }
type Answered<Key extends string, Answer> = Answer & { [K in Key]?: undefined }

/** Either `{ [key]: reason }` or `answer`. The answer's first field tells it from a result that is neither. */
export function refusable<Key extends string, Answer extends Entries>(
  key: Key,
  answer: Answer,
): v.GenericSchema<Refused<Key, ObjectOf<Answer>> | Answered<Key, ObjectOf<Answer>>> {
  const [main = ''] = Object.keys(answer)
  const both = `A result holds \`${main}\` or \`${key}\`, never both.`
  const neither = `A result must hold \`${main}\` or \`${key}\`.`
  // As in the reference, a `deny` beside an answer is wrong, while any other reason overrules the answer.
  const refused = v.object({ [key]: string, ...(key === 'deny' && { [main]: v.optional(v.never(both)) }) })
  const answered = v.object(answer)
  const shape: v.GenericSchema = v.lazy(result => {
    if (!isFields(result)) return answered
    if (result[key] !== undefined) return refused
    return main in result ? answered : v.never(neither)
  })
  // The reference pages read `options`, as they do on a union.
  Object.assign(shape, { options: [answered, v.object({ [key]: string })] })
  return shape as v.GenericSchema<Refused<Key, ObjectOf<Answer>> | Answered<Key, ObjectOf<Answer>>>
}

export const VALUE_OR_DENY = refusable('deny', { value: v.unknown() })
