import { AsymmetricMatcher } from './asymmetric.ts'

/** `loose` ignores undefined properties and prototypes, `strict` counts them, `subset` allows extra properties. */
export type Equality = 'loose' | 'strict' | 'subset'

type Indexable = Readonly<Record<string, unknown>>
type Same = (received: unknown, expected: unknown) => boolean

export function isObject(value: unknown): value is Indexable {
  return typeof value === 'object' && value !== null
}

/** As in Claude Code's kit, an object of any kind not named here is compared by its enumerable properties alone. */
export function equals(received: unknown, expected: unknown, equality: Equality = 'loose'): boolean {
  const open: [object, object][] = []

  const same: Same = (left, right) => {
    if (right instanceof AsymmetricMatcher) return right.accepts(left)
    if (Object.is(left, right)) return true
    if (!isObject(left) || !isObject(right)) return false
    if (open.some(pair => pair[0] === left && pair[1] === right)) return true
    open.push([left, right])
    const result = sameObjects(left, right, equality, same)
    open.pop()
    return result
  }

  return same(received, expected)
}

function sameObjects(left: Indexable, right: Indexable, equality: Equality, same: Same): boolean {
  if (equality === 'strict' && Object.getPrototypeOf(left) !== Object.getPrototypeOf(right)) return false
  if ([Array, Date, RegExp, Map, Set].some(Kind => left instanceof Kind !== right instanceof Kind))
    return false
  if (Array.isArray(left) && Array.isArray(right)) {
    return left.length === right.length && [...right].every((item, index) => same(left[index], item))
  }
  if (left instanceof Date && right instanceof Date) return Object.is(left.getTime(), right.getTime())
  if (left instanceof RegExp && right instanceof RegExp) return `${left}` === `${right}`
  if (left instanceof Map && right instanceof Map) {
    return (
      left.size === right.size &&
      [...right].every(([key, item]) => left.has(key) && same(left.get(key), item))
    )
  }
  if (left instanceof Set && right instanceof Set) return sameMembers([...left], [...right], same)
  return sameProperties(left, right, equality, same)
}

function sameMembers(left: readonly unknown[], right: readonly unknown[], same: Same): boolean {
  return (
    left.length === right.length &&
    right.every(wanted => left.some(item => same(item, wanted))) &&
    left.every(item => right.some(wanted => same(item, wanted)))
  )
}

function sameProperties(left: Indexable, right: Indexable, equality: Equality, same: Same): boolean {
  const keysOf = (value: Indexable): string[] =>
    Object.keys(value).filter(key => equality !== 'loose' || value[key] !== undefined)
  const wanted = keysOf(right)
  if (equality !== 'subset' && keysOf(left).length !== wanted.length) return false
  return wanted.every(
    key => (equality === 'subset' ? key in left : Object.hasOwn(left, key)) && same(left[key], right[key]),
  )
}
