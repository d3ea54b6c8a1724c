import { readFileSync } from 'node:fs'
import vm from 'node:vm'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { WEB_SERVICES } from '../../src/mods/sandbox/web-services.ts'

const RUNS = { seed: 1, numRuns: 300 }

const context = vm.createContext(vm.constants.DONT_CONTEXTIFY)
const script = readFileSync(new URL('../../dist/sandbox/environment.realm.js', import.meta.url), 'utf8')
vm.runInContext(script, context)(WEB_SERVICES, false)

/** Runs `probe` on a JSON input in a mod's context. */
function inside(probe, input) {
  return JSON.parse(vm.runInContext(`JSON.stringify((${probe})(${JSON.stringify(input)}))`, context))
}

function agreesWithNode(inputs, probe) {
  fc.assert(
    fc.property(inputs, input => {
      expect(inside(probe, input)).toEqual(JSON.parse(JSON.stringify(probe(input))))
    }),
    RUNS,
  )
}

const word = fc.oneof(
  fc.constantFrom('a', 'b', '', '?', '&=', '%', '+ '),
  fc.string({ unit: 'grapheme', maxLength: 4 }),
)

test('a URL and its searchParams stay in step as in Node', () => {
  const action = fc.constantFrom(
    'append',
    'set',
    'delete',
    'sort',
    'search',
    'hash',
    'pathname',
    'port',
    'host',
  )
  agreesWithNode(
    fc.tuple(fc.webUrl({ withQueryParameters: true }), fc.array(fc.tuple(action, word, word))),
    ([href, edits]) => {
      const url = new URL(href)
      const query = url.searchParams
      return edits.map(([action, name, value]) => {
        if (action in query) query[action](name, value)
        else url[action] = name
        return [url.href, url.origin, [...query], query.has(name), query.get(name), query.size]
      })
    },
  )
})

test('TextDecoder gives the same text as Node however the bytes are split', () => {
  const byte = fc.constantFrom(
    0x61,
    0xef,
    0xbb,
    0xbf,
    0xc3,
    0xa9,
    0xe2,
    0x82,
    0xac,
    0xf0,
    0x9f,
    0x98,
    0x80,
    0xff,
  )
  agreesWithNode(fc.array(fc.array(byte, { maxLength: 4 })), chunks => {
    const decoder = new TextDecoder()
    return (
      chunks.map(chunk => decoder.decode(new Uint8Array(chunk), { stream: true })).join('') + decoder.decode()
    )
  })
})

test('structuredClone copies as Node does', () => {
  agreesWithNode(fc.json(), json => {
    const shared = JSON.parse(json)
    const bytes = new Uint16Array([1, 2, 3])
    const error = new RangeError('far', { cause: shared })
    const copy = structuredClone({
      shared,
      map: new Map([[1, shared]]),
      error,
      views: [bytes, bytes.subarray(1)],
    })
    return [
      copy.shared,
      copy.map.get(1) === copy.shared,
      [`${copy.error}`, copy.error.cause],
      [
        [...copy.views[1]],
        copy.views[0].buffer === copy.views[1].buffer,
        copy.views[0].buffer === bytes.buffer,
      ],
    ]
  })
})

test("what the globals return and throw belongs to the mod's own realm", () => {
  const foreign = inside(() => {
    const attempts = [
      () => new URL('nope'),
      () => new URL('https://a.test/?q=1').searchParams.getAll('q'),
      () => Object.assign(new URL('https://a.test'), { href: 'nope' }),
      () => new TextEncoder().encodeInto('a', new Uint8Array(1)),
      () => new TextDecoder('utf-8', { fatal: true }).decode(new Uint8Array([255])),
      () => atob('*'),
      () => crypto.getRandomValues(new Uint8Array(70_000)),
      () => crypto.subtle.digest('MD5', new Uint8Array()).catch(() => {}),
      () => crypto.randomUUID,
      () => performance.now,
      function overflow() {
        performance.now()
        overflow()
      },
    ]
    return attempts.map(String).filter((_, index) => {
      try {
        return !(attempts[index]() instanceof Object)
      } catch (error) {
        return !(error instanceof Error)
      }
    })
  })
  expect(foreign).toEqual([])
})
