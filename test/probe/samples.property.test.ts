import fc from 'fast-check'
import { expect, test } from 'vitest'
import { cluesIn } from '../../src/check/probe/trials/clues.ts'
import { samplesOf } from '../../src/check/probe/trials/samples.ts'

const RUNS = { seed: 5, numRuns: 300 }

const atom = fc.constantFrom('rm', '-', '\\s', '\\d', '\\.', '[a-z]', '[^ ]', '[\\w-]', '.')
const quantifier = fc.constantFrom('', '*', '+', '?', '{3}', '{2,}')
const { pattern } = fc.letrec(tie => ({
  pattern: fc.array(tie('sequence'), { minLength: 1, maxLength: 3 }).map(options => options.join('|')),
  sequence: fc.array(tie('repeated'), { minLength: 1, maxLength: 3 }).map(parts => parts.join('')),
  repeated: fc.oneof(
    { maxDepth: 2 },
    fc.tuple(atom, quantifier).map(parts => parts.join('')),
    tie('pattern').map(inner => `(?:${inner})`),
  ),
}))

test('every sample of a regular expression matches it', () => {
  fc.assert(
    fc.property(pattern, source => {
      for (const sample of samplesOf(source)) expect(sample).toMatch(new RegExp(`^(?:${source})$`))
    }),
    RUNS,
  )
})

test('any text gives a bounded list of clues', () => {
  const text = fc.string({ unit: fc.constantFrom(...'ab "\'/\\()[]{}|*+?^$=~9,\n'), maxLength: 200 })
  fc.assert(
    fc.property(text, fc.boolean(), (source, isList) =>
      cluesIn(source, isList).every(clue => clue.length <= 200),
    ),
    RUNS,
  )
})

test.each([
  ["grep -q 'dropdb\\|mkfs'", ['dropdb', 'mkfs']],
  ['[[ $cmd =~ ^git[[:space:]]+push ]]', ['git push']],
  ['  *.pem|*/secrets/*) exit 2;;', ['.pem', '/secrets/']],
  ['if (/curl.*\\|\\s*(sh|bash)/.test(c))', ['curl | sh', 'curl | bash']],
  ['re.search(r"AKIA[0-9A-Z]{4}", text)', ['AKIA0000']],
  ['if "console.log(" in text:', ['console.log(']],
])('%s suggests %j', (line, clues) => {
  expect(cluesIn(line, false)).toEqual(expect.arrayContaining(clues))
})
