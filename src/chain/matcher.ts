import { isFields } from '../events/data.ts'

type Leaf = string | number | boolean | null | RegExp
export type Wanted = Leaf | readonly Wanted[] | Partial
type Partial = { readonly [key: string]: Wanted }

export interface Matcher {
  readonly fields: Partial
  /** A regular expression can run for ever, so these are tested under the hook's budget. */
  readonly hasRegExp: boolean
}

/** The first field at which an event differs from a matcher. */
export interface Mismatch {
  readonly key: string
  readonly wanted: Wanted
  readonly isPresent: boolean
  readonly found: unknown
}

/** With `trustsRegExps`, every regular expression counts as matching and none is run. */
export function findMismatch(fields: Partial, value: object, trustsRegExps = false): Mismatch | undefined {
  for (const key in fields) {
    const wanted = fields[key] as Wanted
    const isPresent = Object.hasOwn(value, key)
    const found = isPresent ? (value as Record<string, unknown>)[key] : undefined
    if (!isPresent || !matches(wanted, found, trustsRegExps)) return { key, wanted, isPresent, found }
  }
  return undefined
}

function matches(wanted: Wanted, value: unknown, trustsRegExps: boolean): boolean {
  if (Array.isArray(value)) return elementsOf(value).some(one => matches(wanted, one, trustsRegExps))
  if (typeof wanted !== 'object' || wanted === null) return wanted === value
  if (wanted instanceof RegExp)
    return trustsRegExps || wanted.test(isFields(value) ? '[object Object]' : `${value}`)
  if (Array.isArray(wanted)) return wanted.some(one => matches(one, value, trustsRegExps))
  return isFields(value) && !findMismatch(wanted as Partial, value, trustsRegExps)
}

/** What an array holds at any depth. It may hold itself. */
function elementsOf(array: readonly unknown[]): unknown[] {
  const reached = new Set<unknown>([array])
  for (const one of reached) if (Array.isArray(one)) for (const inner of one) reached.add(inner)
  return [...reached].filter(one => !Array.isArray(one))
}

/** At an event that has an owner, a matcher that does not name `plugin` means its own, and `"*"` means all. */
export function withOwner(matcher: Matcher | undefined, self: string, e: object): Matcher | undefined {
  const { plugin, ...others } = matcher?.fields ?? {}
  const hasRegExp = matcher?.hasRegExp ?? false
  if ([plugin].flat().includes('*')) return { fields: others, hasRegExp }
  const isOwned = 'plugin' in e && e.plugin !== undefined
  return plugin === undefined && isOwned ? { fields: { plugin: self, ...others }, hasRegExp } : matcher
}
