import { isDeepStrictEqual } from 'node:util'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { AssertionError, expect as kit } from '../../src/testing/expect/index.ts'

function messageOf(attempt) {
  try {
    attempt()
    return undefined
  } catch (error) {
    if (error instanceof AssertionError) return error.message
    throw error
  }
}

test('on JSON, toEqual is deep equality and .not is its opposite', () => {
  const value = fc.letrec(tie => ({
    value: fc.oneof(
      fc.constantFrom(0, 1, '1', null),
      fc.array(tie('value'), { maxLength: 2 }),
      fc.dictionary(fc.constantFrom('a', 'constructor'), tie('value'), { noNullPrototype: true }),
    ),
  })).value
  fc.assert(
    fc.property(value, value, (a, b) => {
      const isEqual = isDeepStrictEqual(a, b)
      expect(messageOf(() => kit(a).toEqual(b)) === undefined).toBe(isEqual)
      expect(messageOf(() => kit(a).not.toEqual(b)) === undefined).toBe(!isEqual)
      expect(messageOf(() => kit(a).toStrictEqual(structuredClone(a)))).toBeUndefined()
    }),
    { seed: 1, numRuns: 1000 },
  )
})

test('a failed comparison of objects shows the lines that differ, after the message', () => {
  expect(messageOf(() => kit({ b: [1, 3], a: 'same' }, 'why').toEqual({ a: 'same', b: [1, 2] }))).toBe(
    [
      'why',
      '',
      'expect(received).toEqual()',
      '',
      '- Expected',
      '+ Received',
      '',
      '  {',
      '    a: "same",',
      '    b: [',
      '      1,',
      '-     2,',
      '+     3,',
      '    ],',
      '  }',
    ].join('\n'),
  )
})

test('text of several lines is compared by line, and long equal stretches are cut', () => {
  const lines = Array.from({ length: 50 }, (_, index) => `line ${index}`)
  const message = messageOf(() => kit(lines.with(40, 'changed').join('\n')).toBe(lines.join('\n')))
  expect(message).toContain('  line 39\n- line 40\n+ changed\n')
  expect(message).not.toContain('line 20')
})

test('toMatchObject shows only the properties that were asked about', () => {
  const message = messageOf(() => kit({ deny: 'no', noise: 1 }).toMatchObject({ deny: 'yes' }))
  expect(message).toContain('+   deny: "no",')
  expect(message).not.toContain('noise')
})

test('a stand-in that matched is not shown as a difference', () => {
  const message = messageOf(() => kit({ id: 7, n: 1 }).toEqual({ id: kit.any(Number), n: 2 }))
  expect(message).toContain('\n    id: expect.any(Number),\n-   n: 2,\n+   n: 1,')
})

test('a cycle is printed, not followed', () => {
  const cycle = {}
  cycle.self = cycle
  expect(messageOf(() => kit(cycle).toBeNull())).toContain('Received: { self: [Circular] }')
  expect(messageOf(() => kit(cycle).toEqual({ self: 1 }))).toContain('[Circular]')
})
