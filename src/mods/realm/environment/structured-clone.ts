import { namedError } from './errors.ts'

type Copies = Map<object, unknown>
type ViewConstructor = new (buffer: unknown, offset: number, length: number) => object

export function structuredClone(value: unknown): unknown {
  return clone(value, new Map())
}

function clone(value: unknown, copies: Copies): unknown {
  if (typeof value === 'function' || typeof value === 'symbol') throw uncloneable(typeof value)
  if (typeof value !== 'object' || value === null) return value
  if (copies.has(value)) return copies.get(value)
  // Recorded before it is filled, so that cycles close.
  const copy = shellOf(value, copies)
  copies.set(value, copy)
  fill(copy, value, copies)
  return copy
}

function shellOf(value: object, copies: Copies): object {
  if (Array.isArray(value)) return new Array(value.length)
  if (value instanceof Map) return new Map()
  if (value instanceof Set) return new Set()
  if (value instanceof Date) return new Date(value.getTime())
  if (value instanceof RegExp) return new RegExp(value.source, value.flags)
  if (value instanceof ArrayBuffer) return value.slice(0)
  if (value instanceof Error) return errorLike(value)
  if (ArrayBuffer.isView(value)) {
    const View = Reflect.get(globalThis, Reflect.get(value, Symbol.toStringTag)) as ViewConstructor
    return new View(
      clone(value.buffer, copies),
      value.byteOffset,
      Reflect.get(value, 'length') ?? value.byteLength,
    )
  }
  if ([Boolean, Number, String, BigInt].some(Box => value instanceof Box)) return Object(value.valueOf())
  const Opaque = [Promise, WeakMap, WeakSet].find(Kind => value instanceof Kind)
  if (Opaque) throw uncloneable(Opaque.name)
  return {}
}

function errorLike(error: Error): Error {
  const kinds = [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError]
  const Kind = kinds.find(({ name }) => name === error.name) ?? Error
  const copy = new Kind(error.message, 'cause' in error ? { cause: undefined } : {})
  copy.stack = error.stack
  return copy
}

function fill(copy: object, value: object, copies: Copies): void {
  if (copy instanceof Map && value instanceof Map) {
    for (const [key, item] of value) copy.set(clone(key, copies), clone(item, copies))
  } else if (copy instanceof Set && value instanceof Set) {
    for (const item of value) copy.add(clone(item, copies))
  } else if (copy instanceof Error && 'cause' in value) {
    copy.cause = clone(value.cause, copies)
  } else if (Array.isArray(copy) || Object.getPrototypeOf(copy) === Object.prototype) {
    for (const [key, item] of Object.entries(value)) Reflect.set(copy, key, clone(item, copies))
  }
}

function uncloneable(kind: string): Error {
  return namedError('DataCloneError', `A ${kind} cannot be cloned.`)
}
