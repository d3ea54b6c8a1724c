import fc from 'fast-check'
import { expect, test } from 'vitest'
import { adapt, clipText, spellWeights } from '../../src/ui/tree/adapt.ts'
import { isDiff } from '../../src/ui/tree/diff.ts'
import { PROPS } from '../../src/ui/tree/props.ts'
import { textOf } from '../../src/ui/tree/query.ts'
import { SURFACES } from '../../src/ui/tree/surfaces.ts'
import { treeFlaw } from '../../src/ui/tree/validate.ts'

const RUNS = { seed: 3, numRuns: 500 }
const surfaces = fc.constantFrom(...Object.keys(SURFACES))
const placeOn = surface => ({ component: 'Pane', elements: SURFACES[surface] })

const text = fc.string({ unit: fc.constantFrom('a', ' ', '\n', '\x1b', '\x9b', 'é'), maxLength: 3 })
const value = fc.oneof(text, fc.constantFrom(true, 1, 'https://a.test', 'bold'), fc.anything({ maxDepth: 1 }))
const { element } = fc.letrec(tie => ({
  element: fc.constantFrom(...Object.keys(PROPS), 'constructor').chain(type =>
    fc.record(
      {
        type: fc.constant(type),
        props: fc.dictionary(fc.constantFrom('toString', ...Object.keys(PROPS[type])), value, { maxKeys: 2 }),
        children: fc.array(fc.oneof({ depthSize: 'small' }, text, tie('element'), value), { maxLength: 2 }),
      },
      { requiredKeys: ['type'] },
    ),
  ),
}))

test('whatever a hook returns gets a verdict, and what passes shows no control character', () => {
  let passed = 0
  fc.assert(
    fc.property(fc.oneof(element, fc.anything()), surfaces, (tree, surface) => {
      const flaw = treeFlaw(tree, placeOn(surface))
      if (flaw) return void expect(flaw).toMatch(/\.$/)
      passed++
      const handed = spellWeights(adapt(clipText(tree), surface))
      expect(textOf(handed)).not.toMatch(/[^\P{Cc}\n\t\r]/u)
      expect(treeFlaw(handed, placeOn(surface))).toBeUndefined()
    }),
    { ...RUNS, numRuns: 6000 },
  )
  expect(passed).toBeGreaterThan(100)
})

test('a hunk is a diff only when it is whole', () => {
  const lines = fc.array(fc.constantFrom(' kept', '-gone', '+new', '--- gone', '+++ new'), { minLength: 1 })
  fc.assert(
    fc.property(lines, body => {
      const count = mark => body.filter(line => !line.startsWith(mark)).length
      const hunk = ['--- a', '+++ b', `@@ -1,${count('+')} +1,${count('-')} @@`, ...body]
      expect(isDiff([...hunk, ...hunk].join('\n'))).toBe(true)
      expect(isDiff(hunk.slice(0, -1).join('\n'))).toBe(false)
    }),
    RUNS,
  )
})
