import { types } from 'node:util'
import type { Matcher, Wanted } from './matcher.ts'

/** Copies what a plugin gave to `on` as its matcher. Throws a TypeError that says what is wrong with it. */
export function readMatcher(given: unknown): Matcher {
  let hasRegExp = false

  const readFields = (value: object, path: string): Matcher['fields'] =>
    Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, read(inner, `${path}.${key}`)]))

  const read = (value: unknown, path: string): Wanted => {
    if (value === null || ['string', 'number', 'boolean'].includes(typeof value)) return value as Wanted
    if (Array.isArray(value)) return Array.from(value, (inner, at) => read(inner, `${path}[${at}]`))
    if (isPlainObject(value)) return readFields(value, path)
    if (!types.isRegExp(value)) {
      throw new TypeError(`${path} must be a string, number, boolean, null, RegExp, array or plain object.`)
    }
    hasRegExp = true
    return readRegExp(value, path)
  }

  if (!isPlainObject(given)) throw new TypeError('A matcher must be an object of the fields to match.')
  const fields = readFields(given, 'matcher')
  return { fields, hasRegExp }
}

function isPlainObject(value: unknown): value is object {
  return Object.prototype.toString.call(value) === '[object Object]'
}

function readRegExp({ source, flags }: RegExp, path: string): RegExp {
  if (/[gy]/.test(flags)) {
    throw new TypeError(`${path} has the g or y flag, with which it would match only every other time.`)
  }
  if (repeatsARepeat(source)) {
    throw new TypeError(`${path} repeats a group that ends in a repeat, as in (a+)+, which can run for ever.`)
  }
  return new RegExp(source, flags)
}

/** As in Claude Code: an innermost group that ends in a quantifier and has one. Other slow ones meet the budget. */
function repeatsARepeat(source: string): boolean {
  const atoms = source.replace(/\\.|\[(?:\\.|[^\]\\])*\]/gs, 'a')
  return /\([^()]+[*+?}]\)[*+{]/.test(atoms)
}
