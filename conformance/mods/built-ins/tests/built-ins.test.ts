import { expect, test } from 'claude-code/testing'

const EXPECTED = {
  grouping: [{ odd: [1, 3], even: [2] }, [[false, [1]], [true, [2]]]],
  promises: [1, 2, [3], true],
  sets: [[1, 2, 3], [2], [1], false, false],
  iterators: [[3, 5], [4], true],
  maps: [1, 'b!', 2],
  bytes: ['aGk=', '6869', [255]],
  statics: ['\\(\\.\\)', true, false, 0.1, 1.3369140625, '{"n":12345678901234567890}'],
  disposal: ['body', 'deferred'],
  temporal: ['2024-02-29', 9],
  overriding: [true, 'legacy', ['valueOf', 'hasOwnProperty', '__proto__'], 'TypeError: late'],
  frozen: [false, false, false],
  url: [
    'https://user@example.test/c?x=1#top',
    'https://example.test',
    'https://user@example.test/d%20e?x=1&y=%C3%A9+%26#top',
    [['z', '9']],
    false,
    null,
  ],
  query: ['a=2&b=x+y', 2, null, ['2'], ['a', 'b']],
  text: [[195, 169], { read: 1, written: 1 }, 'a\ufffd'],
  abort: [['kept'], true, 'AbortError', 'why'],
  cloning: [true, true, 5, [2], 7],
  hashing: [20, 0xa9, true, true],
  errors: ['TypeError', 'InvalidCharacterError', 'InvalidCharacterError', 'DataCloneError', 'RangeError', 'TypeError'],
}

for (const [probe, expected] of Object.entries(EXPECTED)) {
  test(probe, async $ => {
    const { text } = await $.attribution.text({ kind: 'commit', text: probe })
    expect(JSON.parse(text)).toEqual(expected)
  })
}

test('a test file has the newer built-ins too', () => {
  expect(Object.groupBy(['a'], text => text.length)).toEqual({ 1: ['a'] })
})
