import { difference, focus } from './difference.ts'
import { type Equality, equals, isObject } from './equals.ts'
import { inspect } from './inspect.ts'

export type Constructor = abstract new (...args: never[]) => unknown
export type Bound = number | bigint
export type ThrowExpectation = string | RegExp | Constructor | { readonly message: string }

export interface Verdict {
  /** Undefined when the received value cannot be judged, which fails with or without `.not`. */
  readonly passes: boolean | undefined
  explain(negated: boolean): string
}

/** A matcher's verdict on `received`, explained as `Expected: <wanted> <argument>`. */
function verdict(passes: boolean, received: unknown, wanted: string, ...args: unknown[]): Verdict {
  return {
    passes,
    explain(negated) {
      const words = [negated ? 'not' : '', wanted, ...args.map(argument => inspect(argument))]
      return `Expected: ${words.filter(Boolean).join(' ')}\nReceived: ${inspect(received)}`
    },
  }
}

function comparison(passes: boolean, received: unknown, expected: unknown, equality?: Equality): Verdict {
  return {
    passes,
    explain(negated) {
      if (negated) return verdict(passes, received, '', expected).explain(negated)
      return difference(equality ? focus(received, expected, equality) : received, expected)
    },
  }
}

function equalBy(equality: Equality): (received: unknown, expected: unknown) => Verdict {
  return (received, expected) =>
    comparison(equals(received, expected, equality), received, expected, equality)
}

function onText<T>(
  wanted: string,
  test: (text: string, argument: T) => boolean,
): (received: unknown, argument: T) => Verdict {
  return (received, argument) =>
    verdict(typeof received === 'string' && test(received, argument), received, wanted, argument)
}

function onNumber(
  wanted: string,
  test: (value: Bound, bound: Bound) => boolean,
): (received: unknown, bound: Bound) => Verdict {
  const numeric = (value: unknown): Bound => (typeof value === 'bigint' ? value : Number(value))
  return (received, bound) => verdict(test(numeric(received), numeric(bound)), received, wanted, bound)
}

function itemsOf(value: unknown): unknown[] {
  return Symbol.iterator in Object(value) ? [...(value as Iterable<unknown>)] : []
}

export function matchesText(text: string, pattern: string | RegExp): boolean {
  return pattern instanceof RegExp ? text.search(pattern) >= 0 : text.includes(pattern)
}

function toContain(received: unknown, item: unknown): Verdict {
  const passes =
    typeof received === 'string'
      ? typeof item === 'string' && received.includes(item)
      : itemsOf(received).includes(item)
  return verdict(passes, received, 'to contain', item)
}

function toHaveProperty(received: unknown, path: string | readonly string[], ...value: [unknown?]): Verdict {
  let found = received
  for (const key of typeof path === 'string' ? path.split('.') : path) {
    if (found === null || found === undefined || !(key in Object(found))) {
      return verdict(false, received, 'to have the property', path)
    }
    found = Object(found)[key]
  }
  if (value.length === 0) return verdict(true, received, 'to have the property', path)
  return equalBy('loose')(found, value[0])
}

function isDescribedBy(thrown: unknown, expected: ThrowExpectation | undefined): boolean {
  if (expected === undefined) return true
  if (typeof expected === 'function') return thrown instanceof expected
  const message = String(isObject(thrown) && 'message' in thrown ? thrown.message : thrown)
  if (typeof expected === 'string' || expected instanceof RegExp) return matchesText(message, expected)
  return message === expected.message
}

function toThrow(received: unknown, ...expected: [ThrowExpectation?]): Verdict {
  if (typeof received !== 'function') {
    return { ...verdict(false, received, 'a function to call'), passes: undefined }
  }
  try {
    return verdict(false, received(), 'to throw', ...expected)
  } catch (thrown) {
    return verdict(isDescribedBy(thrown, expected[0]), thrown, 'to throw', ...expected)
  }
}

/** Each takes the received value, then the arguments that the test gave. */
export const MATCHERS = {
  toBe: (received: unknown, expected: unknown): Verdict =>
    comparison(Object.is(received, expected), received, expected),
  toEqual: equalBy('loose'),
  toStrictEqual: equalBy('strict'),
  toMatchObject: equalBy('subset'),
  toContain,
  toContainEqual: (received: unknown, item: unknown): Verdict =>
    verdict(
      itemsOf(received).some(one => equals(one, item)),
      received,
      'to contain an item equal to',
      item,
    ),
  toHaveLength: (received: unknown, length: number): Verdict =>
    verdict(Object(received).length === length, received, 'to have the length', length),
  toHaveProperty,
  toBeUndefined: (received: unknown): Verdict => verdict(received === undefined, received, 'undefined'),
  toBeDefined: (received: unknown): Verdict => verdict(received !== undefined, received, 'defined'),
  toBeNull: (received: unknown): Verdict => verdict(received === null, received, 'null'),
  toBeTruthy: (received: unknown): Verdict => verdict(Boolean(received), received, 'truthy'),
  toBeFalsy: (received: unknown): Verdict => verdict(!received, received, 'falsy'),
  toBeNaN: (received: unknown): Verdict => verdict(Number.isNaN(received), received, 'NaN'),
  toBeGreaterThan: onNumber('>', (value, bound) => value > bound),
  toBeGreaterThanOrEqual: onNumber('>=', (value, bound) => value >= bound),
  toBeLessThan: onNumber('<', (value, bound) => value < bound),
  toBeLessThanOrEqual: onNumber('<=', (value, bound) => value <= bound),
  toMatch: onText('to match', matchesText),
  toStartWith: onText('to start with', (text, prefix: string) => text.startsWith(prefix)),
  toEndWith: onText('to end with', (text, suffix: string) => text.endsWith(suffix)),
  toBeInstanceOf: (received: unknown, Kind: Constructor): Verdict =>
    verdict(typeof Kind === 'function' && received instanceof Kind, received, 'an instance of', Kind),
  toThrow,
}
