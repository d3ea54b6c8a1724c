import { types } from 'node:util'
import { LIMITS } from '../events/limits.ts'

/** Makes the empty objects and arrays of the realm that a copy will belong to. */
export interface Maker {
  object(): Record<string, unknown>
  array(): unknown[]
}

export class LimitError extends RangeError {}

const HERE: Maker = { object: () => ({}), array: () => [] }
// Sizes follow what data costs to hold and copy. By its JSON, data within the limit could exhaust the host's memory,
// or take so long to copy that a guard would time out and be skipped.
const BYTES_PER_ENTRY = 4
const BYTES_PER_OBJECT = 32
/** An object with more named fields is a hash table, and each of them costs far more. */
const MOST_CHEAP_FIELDS = 1000
const BYTES_PER_TABLE_FIELD = 64
/** Remembering every object is slow, so only data this deep is searched for cycles. */
const CYCLE_SUSPECTED_AT = 48
const SUSPECTED_CYCLE = Symbol('suspected cycle')

interface Copied {
  readonly copy: unknown
  /** Its size, once it is complete. Whoever reads the data meets a shared part each time, so each time counts. */
  readonly bytes: number
}

class Copier {
  #bytes = 0

  constructor(
    readonly maker: Maker,
    readonly freezesCopy: boolean,
    readonly freezesSource: boolean,
    readonly seen: Map<object, Copied> | undefined,
  ) {}

  copy(value: unknown, depth: number): unknown {
    this.#count(typeof value === 'string' ? value.length + BYTES_PER_ENTRY : BYTES_PER_ENTRY)
    if (typeof value !== 'object' || value === null) return isData(value) ? value : undefined
    if (!this.seen && depth > CYCLE_SUSPECTED_AT) throw SUSPECTED_CYCLE
    const known = this.seen?.get(value)
    if (known) {
      this.#count(known.bytes)
      return known.copy
    }
    if (depth >= LIMITS.nesting)
      throw new LimitError(`The data nests deeper than the limit of ${LIMITS.nesting}.`)

    const before = this.#bytes
    this.#count(BYTES_PER_OBJECT)
    const copy = Array.isArray(value) ? this.#copyArray(value, depth + 1) : this.#copyObject(value, depth + 1)
    this.seen?.set(value, { copy, bytes: this.#bytes - before })
    if (this.freezesSource && !ArrayBuffer.isView(value)) Object.freeze(value)
    return this.freezesCopy ? Object.freeze(copy) : copy
  }

  #count(bytes: number): void {
    this.#bytes += bytes
    if (this.#bytes > LIMITS.eventBytes) {
      throw new LimitError(`The data is larger than the limit of ${LIMITS.eventBytes / 2 ** 20} MB.`)
    }
  }

  #copyArray(source: readonly unknown[], depth: number): unknown {
    const copy = this.maker.array()
    this.seen?.set(source, { copy, bytes: 0 })
    for (let at = 0; at < source.length; at++) copy.push(this.copy(source[at], depth))
    return copy
  }

  #copyObject(source: object, depth: number): unknown {
    if (ArrayBuffer.isView(source)) this.#count(source.byteLength * BYTES_PER_ENTRY)
    const keys = Object.keys(source)
    if (keys.length === 0 && types.isDate(source)) return Date.prototype.toJSON.call(source)
    if (keys.length > MOST_CHEAP_FIELDS && !/^\d+$/.test(keys.at(-1) as string))
      this.#count(keys.length * BYTES_PER_TABLE_FIELD)
    const copy = this.maker.object()
    this.seen?.set(source, { copy, bytes: 0 })
    for (const key of keys) {
      const value = (source as Record<string, unknown>)[key]
      this.#bytes += key.length
      if (isData(value)) setOwn(copy, key, this.copy(value, depth))
    }
    return copy
  }
}

function isData(value: unknown): boolean {
  return typeof value !== 'function' && typeof value !== 'symbol'
}

/** An assignment to `__proto__`, or to a name that a frozen prototype holds, would make no property. */
export function setOwn(target: Record<string, unknown>, key: string, value: unknown): void {
  if (key in Object.prototype) {
    Object.defineProperty(target, key, { value, writable: true, enumerable: true, configurable: true })
  } else target[key] = value
}

export function copyData(value: unknown, maker: Maker, freezesCopy: boolean, freezesSource = false): unknown {
  try {
    return new Copier(maker, freezesCopy, freezesSource, undefined).copy(value, 0)
  } catch (error) {
    if (error !== SUSPECTED_CYCLE) throw error
    return new Copier(maker, freezesCopy, freezesSource, new Map()).copy(value, 0)
  }
}

/**
 * A value as hooks see it: functions are dropped, a Date becomes text, and any other object keeps only its
 * own fields. Throws a `LimitError` past the limit on size or nesting.
 */
export function toPlain<T>(value: T, freezesSource = false): T {
  return copyData(value, HERE, false, freezesSource) as T
}

/** Whether a copy that a plugin could have changed still equals the plain data that it was made from. */
export function isUnchanged(copy: unknown, original: unknown, depth = 0): boolean {
  if (typeof original !== 'object' || original === null) return Object.is(copy, original)
  if (typeof copy !== 'object' || copy === null || depth > CYCLE_SUSPECTED_AT) return false
  if (Array.isArray(original)) {
    const isAlike = Array.isArray(copy) && copy.length === original.length
    return isAlike && original.every((one, at) => isUnchanged(copy[at], one, depth + 1))
  }
  const keys = Object.keys(original)
  const copyKeys = Object.keys(copy)
  if (Array.isArray(copy) || keys.length !== copyKeys.length) return false
  if (keys.length === 0) return !types.isDate(copy)
  return keys.every(
    (key, at) =>
      key === copyKeys[at] && isUnchanged(Reflect.get(copy, key), Reflect.get(original, key), depth + 1),
  )
}
