import fc from 'fast-check'
import { expect, test } from 'vitest'
import { isUnchanged, toPlain } from '../../src/mods/copy.ts'
import { encodeFrame, FrameDecoder } from '../../src/mods/wire/frames.ts'

const SEEDED = { seed: 5, numRuns: 200 }
const data = fc.anything({ withBigInt: true, key: fc.constantFrom('a', 'b', '__proto__', 'toString') })

test('frames come out whole and in order, wherever the bytes are cut', () => {
  const holds = fc.property(
    fc.array(data),
    fc.infiniteStream(fc.integer({ min: 1, max: 40 })),
    (values, cuts) => {
      const bytes = Buffer.concat(values.map(encodeFrame))
      const decoder = new FrameDecoder()
      const decoded = []
      for (let at = 0; at < bytes.length; ) {
        const end = at + cuts.next().value
        decoded.push(...decoder.push(bytes.subarray(at, end)))
        at = end
      }
      expect([decoded, decoder.isEmpty]).toEqual([values, true])
    },
  )
  fc.assert(holds, SEEDED)
})

test('a frame whose first byte went to waking its reader still decodes', () => {
  const bytes = Buffer.concat([encodeFrame('first'), encodeFrame('second')])
  expect(new FrameDecoder().push(bytes.subarray(1))).toEqual(['first', 'second'])
})

test('bytes that are no frame are an error', () => {
  expect(() => new FrameDecoder().push(Buffer.from([7, 0, 0, 0, 0]))).toThrow('out of step')
})

test('a copy of data equals it, and is told from any other data', () => {
  const holds = fc.property(data, data, (one, other) => {
    const copy = toPlain(one)
    expect(isUnchanged(copy, one)).toBe(true)
    if (isUnchanged(copy, other)) expect(copy).toEqual(other)
  })
  fc.assert(holds, SEEDED)
})

test('a copy keeps cycles, and only what is data', () => {
  const value = { when: new Date(0), map: new Map([[1, 2]]), run() {}, list: [() => {}] }
  value.self = value
  const copy = toPlain(value)
  expect(copy.self).toBe(copy)
  expect({ ...copy, self: 0 }).toStrictEqual({
    when: '1970-01-01T00:00:00.000Z',
    map: {},
    list: [undefined],
    self: 0,
  })
})

test.each([40, 400])(
  'data that multiplies through %i levels of shared parts meets the size limit',
  levels => {
    let value = ['x'.repeat(1000)]
    for (let level = 0; level < levels; level++) value = [value, value]
    expect(() => toPlain(value)).toThrow('larger than the limit of 64 MB')
  },
)
