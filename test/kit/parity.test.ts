import { expect, test } from 'vitest'
import { disagreements, readVerdicts } from '../../scripts/parity/compare.js'

const run = (...lines) => readVerdicts(['', 'tests/a.test.ts:', ...lines].join('\n'))

test('a test that only one engine passes or runs is a disagreement', () => {
  const ours = run(
    '(pass) same [1.00ms]',
    '(pass) twin [1.00ms]',
    '(pass) twin [1.00ms]',
    '(pass) extra [1.00ms]',
  )
  const theirs = run(
    '(pass) same [9.00ms]',
    '(fail) twin [1.00ms]',
    '  (pass) quoted',
    '(pass) twin [1.00ms]',
  )
  expect(disagreements(ours, theirs, { isDeliberate: false })).toEqual([
    'tests/a.test.ts: twin (hookchain: pass, Claude Code: fail)',
    'tests/a.test.ts: extra (hookchain: pass, Claude Code: not run)',
  ])
})

test('a listed difference must pass here and still fail there', () => {
  const found = disagreements(
    run('(pass) a', '(pass) b', '(fail) c'),
    run('(fail) a', '(pass) b', '(fail) c'),
    { isDeliberate: true },
  )
  expect(found.map(line => line.split(' ')[1])).toEqual(['b', 'c'])
})

test('two silent engines do not count as agreeing', () => {
  expect(disagreements(run(), run(), { isDeliberate: false })).toHaveLength(1)
})
