import { AsymmetricMatcher } from './asymmetric.ts'
import { equals } from './equals.ts'
import { expectation } from './expectation.ts'
import { inspect } from './inspect.ts'
import { type Constructor, matchesText } from './matchers.ts'

export { AssertionError } from './expectation.ts'
export { inspect }

function matcher(name: string, argument: unknown, accepts: (value: unknown) => boolean): AsymmetricMatcher {
  return new AsymmetricMatcher(`expect.${name}(${inspect(argument)})`, accepts)
}

const isPresent = (value: unknown): boolean => value !== null && value !== undefined

/** The kit's `expect`: a value's matchers, and the stand-ins that may appear in an expected value. */
export const expect = Object.assign(expectation, {
  any: (Kind: Constructor): AsymmetricMatcher =>
    new AsymmetricMatcher(
      `expect.any(${Kind.name})`,
      value => isPresent(value) && Object(value) instanceof Kind,
    ),
  anything: (): AsymmetricMatcher => new AsymmetricMatcher('expect.anything()', isPresent),
  stringContaining: (text: string): AsymmetricMatcher =>
    matcher('stringContaining', text, value => typeof value === 'string' && value.includes(text)),
  stringMatching: (pattern: string | RegExp): AsymmetricMatcher =>
    matcher(
      'stringMatching',
      pattern,
      value => typeof value === 'string' && matchesText(value, new RegExp(pattern)),
    ),
  objectContaining: (shape: object): AsymmetricMatcher =>
    matcher('objectContaining', shape, value => equals(value, shape, 'subset')),
  arrayContaining: (items: readonly unknown[]): AsymmetricMatcher =>
    matcher(
      'arrayContaining',
      items,
      value => Array.isArray(value) && items.every(item => value.some(one => equals(one, item))),
    ),
})
