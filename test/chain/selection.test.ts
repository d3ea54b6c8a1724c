import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { findMismatch } from '../../src/chain/matcher.ts'
import { isPattern, selects } from '../../src/chain/patterns.ts'
import { readMatcher } from '../../src/chain/read-matcher.ts'
import { EVENTS } from '../../src/events/table.ts'

const SEEDED = { seed: 3, numRuns: 300 }
const matches = (matcher, e) => !findMismatch(readMatcher(matcher).fields, e)

describe('matchers', () => {
  const key = fc.constantFrom('a', 'b', 'c', 'constructor')
  const scalar = fc.oneof(fc.string(), fc.integer(), fc.boolean(), fc.constant(null))
  const { tree } = fc.letrec(tie => ({
    tree: fc.dictionary(key, fc.oneof({ maxDepth: 3 }, scalar, tie('tree'))),
  }))

  test('an event matches itself and any part of itself', () => {
    const holds = fc.property(tree, fc.subarray(['a', 'b', 'c']), (e, kept) => {
      const part = Object.fromEntries(Object.entries(e).filter(([name]) => kept.includes(name)))
      return matches(e, e) && matches(part, e)
    })
    fc.assert(holds, SEEDED)
  })

  test('a list in the matcher is any of, and a list in the event is some of', () => {
    const holds = fc.property(fc.array(scalar), fc.array(scalar), (wanted, found) => {
      expect(matches({ a: wanted }, { a: [found] })).toBe(wanted.some(one => found.includes(one)))
    })
    fc.assert(holds, SEEDED)
  })

  test('a key that the event lacks never matches, even one that every object inherits', () => {
    fc.assert(
      fc.property(
        key,
        fc.oneof(scalar, fc.constant(/(?:)/), fc.constant({})),
        (name, wanted) => !matches({ [name]: wanted }, {}),
      ),
      SEEDED,
    )
  })

  test('a list that holds itself is searched once', () => {
    const list = ['x']
    list.push(list)
    expect([matches({ a: 'x' }, { a: list }), matches({ a: 'y' }, { a: list })]).toEqual([true, false])
  })

  test.each([/(a+)+/, /(?:\w*)*/, /([a-z]+){2,}/, /(\s+-\w+)*/])('%s is refused', pattern => {
    expect(() => readMatcher({ a: pattern })).toThrow('can run for ever')
  })

  test.each([/(\d+\.)+/, /\(a+\)+/, /[(]a+[)]+/, /(a+)?/])('%s loads', pattern => {
    expect(readMatcher({ a: pattern }).hasRegExp).toBe(true)
  })
})

describe('patterns', () => {
  const event = fc.constantFrom(...Object.keys(EVENTS))
  const globOf = name => `${name.split('.')[0]}.*`

  test('a name selects itself alone, a glob its noun, and a negation the rest', () => {
    const holds = fc.property(event, event, (named, raised) => {
      expect([named, globOf(named), `!${named}`, `!${globOf(named)}`].every(isPattern)).toBe(true)
      expect(selects(named, raised)).toBe(named === raised)
      expect(selects(globOf(named), raised)).toBe(globOf(named) === globOf(raised))
      expect(selects(`!${globOf(named)}`, raised)).toBe(globOf(named) !== globOf(raised))
    })
    fc.assert(holds, SEEDED)
  })

  test.each(['', '!*', 'tool*', 'tool.', '*.call', '!!tool.call', 'tool.c*'])('%j is no pattern', text => {
    expect(isPattern(text)).toBe(false)
  })
})
