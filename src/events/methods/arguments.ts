import { resolve } from 'node:path'
import { type Fields, isFields } from '../data.ts'
import type { Caller, MethodRow } from '../row.ts'

/** A method's row, where `returns` defaults to a promise. */
export type Method = Omit<MethodRow, 'returns'> & Partial<Pick<MethodRow, 'returns'>>
export type Methods = Readonly<Record<string, Method>>

const NAME = /^[\w-]{1,64}$/

/** The listed keys of an options object. Those left out stay out, and so does everything else. */
export function pick(source: unknown, ...keys: string[]): Fields {
  if (!isFields(source)) return {}
  return Object.fromEntries(keys.filter(key => source[key] !== undefined).map(key => [key, source[key]]))
}

export function asObject(value: unknown, example: string): Fields {
  if (!isFields(value)) throw new TypeError(`The argument must be an object such as ${example}.`)
  return value
}

export function asText(value: unknown, what: string): string {
  if (typeof value !== 'string' || value === '')
    throw new TypeError(`The ${what} must be a string that is not empty.`)
  return value
}

export function asName(value: unknown, what: string): string {
  if (typeof value === 'string' && NAME.test(value)) return value
  throw new TypeError(`The ${what} must be 1 to 64 letters, digits, underscores or hyphens.`)
}

/** Absolute and normalised, so that a guard cannot be passed with `..`. */
export function asPath(value: unknown, { cwd }: Caller): string {
  return resolve(cwd, asText(value, 'path'))
}

/** What JSON would keep of a value. */
export function asJson(value: unknown): unknown {
  const text = JSON.stringify(value)
  if (text === undefined)
    throw new TypeError('The value must be JSON data, which undefined and functions are not.')
  return JSON.parse(text)
}

export function sentBy({ plugin }: Caller): Fields {
  return { kind: 'plugin', name: plugin }
}

/** A method whose one argument is an object, of which the listed keys become `e`. */
export function takes(...keys: string[]): Method {
  return { gather: ([input]) => pick(asObject(input, `{ ${keys[0]} }`), ...keys) }
}

/** The same, where the argument may be left out. */
export function mayTake(...keys: string[]): Method {
  return { gather: ([input = {}]) => pick(asObject(input, `{ ${keys[0]} }`), ...keys) }
}

/** A method whose one argument is `e`. */
export const TAKES_EVENT: Method = { gather: ([input]) => asObject(input, "the event's input") }
