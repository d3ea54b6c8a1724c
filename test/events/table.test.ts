import fc from 'fast-check'
import { expect, test } from 'vitest'
import { exampleInput } from '../../src/events/examples.ts'
import { shapeError } from '../../src/events/shape.ts'
import { callRow, EVENTS, MOD_EVENTS, rowOf } from '../../src/events/table.ts'

const resultError = (event, result) => shapeError(EVENTS[event].result, result)

test.each(Object.entries(MOD_EVENTS))('%s has an example that fits', (event, row) => {
  const example = exampleInput(event, { cwd: '/project' })
  expect(shapeError(row.input, example)).toBeUndefined()
  if (row.kind === 'engine') expect(Object.keys(example)).not.toEqual([])
})

test('every refusal is a valid result of its event', () => {
  const invalid = Object.entries(EVENTS).filter(
    ([, { refusal, result }]) => refusal && shapeError(result, refusal.make('no')),
  )
  expect(invalid).toEqual([])
})

test('names that every object inherits are not events', () => {
  expect(rowOf('constructor')).toBeUndefined()
  expect(exampleInput('toString', { cwd: '/' })).toEqual({})
})

test.each([
  ['tool.call', { result: 'ran', extra: 1 }],
  ['tool.call', { deny: '' }],
  ['prompt.submit', { text: 'hi', drop: 'no' }],
  ['ui.log', { value: undefined }],
  ['session.cwd', { value: 5 }],
  ['vcs.detect', null],
])('%s accepts %j', (event, result) => {
  expect(resultError(event, result)).toBeUndefined()
})

test.each([
  ['tool.call', 'ran', 'The value must be an object, but it is "ran".'],
  ['tool.call', {}, 'A result must hold `result` or `deny`.'],
  ['tool.call', { deny: 5 }, 'The field `deny` must be a string, but it is 5.'],
  ['tool.call', { deny: 'no', result: 1 }, 'A result holds `result` or `deny`, never both.'],
  ['tool.call', { result: 1, context: [1] }, 'The field `context.0` must be a string, but it is 1.'],
  [
    'tool.check',
    { decision: 'no' },
    'The field `decision` must be "allow" or "ask" or "deny", but it is "no".',
  ],
  ['attribution.text', {}, 'The field `text` is missing.'],
  ['fs.read', {}, 'A result must hold `value` or `deny`.'],
  ['fs.read', { value: '', deny: 'no' }, 'A result holds `value` or `deny`, never both.'],
  ['engine.create', [], 'The value must be an object, but it is an array.'],
])('%s explains %j', (event, result, sentence) => {
  expect(resultError(event, result)).toBe(sentence)
})

test('an added method takes any argument, and streams only when asked to', () => {
  expect(shapeError(callRow(false).input, 5)).toBeUndefined()
  expect(callRow(false).chunk).toBeUndefined()
  expect(callRow(true).chunk).toBeDefined()
})

test('any value gets a whole sentence or none', () => {
  const shapes = Object.values(EVENTS).flatMap(row => [row.input, row.result])
  const field = fc.constantFrom(
    'text',
    'deny',
    'value',
    'path',
    'argv',
    'offset',
    'messages',
    'args',
    'block',
  )
  fc.assert(
    fc.property(
      fc.constantFrom(...shapes),
      fc.oneof(fc.anything(), fc.dictionary(field, fc.anything())),
      (shape, value) => {
        expect(shapeError(shape, value) ?? 'It fits.').toMatch(/^[A-Z].*\.$/s)
      },
    ),
    { seed: 1, numRuns: 2000 },
  )
})
