import fc from 'fast-check'
import { expect, test } from 'vitest'
import { stringify } from 'yaml'
import { FileError } from '../../src/config/files/document.ts'
import { parseFrontmatter } from '../../src/config/files/frontmatter.ts'
import { parseJson } from '../../src/config/files/json.ts'
import { loadConfiguration } from '../../src/config/load.ts'
import { resolveOptions } from '../../src/config/options.ts'
import { serverEntry } from '../../src/config/provides.ts'
import { nearMiss } from '../../src/events/near-miss.ts'

const RUNS = { seed: 1, numRuns: 200 }

const object = fc.dictionary(fc.oneof(fc.string(), fc.constant('__proto__')), fc.jsonValue({ maxDepth: 3 }))
const lineEnd = fc.constantFrom('\n', '\r\n', '\r')

function* members(located) {
  const isList = Array.isArray(located.value)
  for (const [key, member] of isList ? located.items().entries() : located.entries()) {
    yield [key, member]
    yield* members(member)
  }
}

test('JSON reads as JSON.parse reads it, however it is saved', () => {
  fc.assert(
    fc.property(object, lineEnd, fc.constantFrom('', ' // note', ' /* , ] */'), (value, end, comment) => {
      const strict = JSON.stringify(value, null, 2)
      const withCommas = strict.replace(/\n(?=\s*[}\]],?$)/gm, ',\n')
      const { root } = parseJson(`\uFEFF${withCommas.replaceAll('\n', comment + end)}`, 'file')
      expect(JSON.stringify(root.value)).toBe(JSON.stringify(JSON.parse(strict)))
    }),
    RUNS,
  )
})

test('strict JSON needs no leniency, and every member knows its line', () => {
  fc.assert(
    fc.property(object, lineEnd, (value, end) => {
      const lines = JSON.stringify(value, null, 2).split('\n')
      const { root, leniencies, duplicates } = parseJson(lines.join(end), 'file')
      expect([leniencies, duplicates]).toEqual([[], []])
      for (const [key, member] of members(root)) {
        const start = typeof key === 'string' ? JSON.stringify(key) : JSON.stringify(member.value)[0]
        expect(lines[member.line - 1].trim().slice(0, start.length)).toBe(start)
      }
    }),
    RUNS,
  )
})

test('damaged text gives a document or a FileError with a line in the file', () => {
  const samples = fc.oneof(
    object.map(value => [parseJson, JSON.stringify(value, null, 1)]),
    object.map(value => [parseFrontmatter, `---\n${stringify({ hooks: value })}---\n`]),
  )
  fc.assert(
    fc.property(samples, fc.nat(), fc.string({ maxLength: 3 }), ([parse, text], place, noise) => {
      const at = place % text.length
      const damaged = text.slice(0, at) + noise + text.slice(at + 1)
      try {
        expect(parse(damaged, 'file').root.file).toBe('file')
      } catch (error) {
        expect(error).toBeInstanceOf(FileError)
        expect(error.line).toBeLessThanOrEqual(damaged.split('\n').length)
      }
    }),
    RUNS,
  )
})

test('frontmatter reads back what was written, whatever the body and the line ends', () => {
  fc.assert(
    fc.property(fc.array(fc.string()), fc.string(), lineEnd, (commands, body, end) => {
      const text = `\uFEFF---\n${stringify({ hooks: commands })}---\n${body}\n---\nhooks: no\n`
      expect(parseFrontmatter(text.replaceAll('\n', end), 'file').root.value).toEqual({ hooks: commands })
    }),
    RUNS,
  )
})

test('a description written as prose is kept, and costs none of the hooks after it', () => {
  const prose = fc
    .array(fc.constantFrom(': ', ' #', ...'a"\'[{*&@`\\'))
    .map(pieces => `Use${pieces.join('')}.`)
  fc.assert(
    fc.property(prose, description => {
      const { root } = parseFrontmatter(`---\ndescription: ${description}\nhooks: kept\n---\n`, 'file')
      expect(root.value).toEqual({ description, hooks: 'kept' })
    }),
    RUNS,
  )
})

test('the URL that mods are told of has no login, query or fragment', () => {
  fc.assert(
    fc.property(
      fc.webUrl({
        authoritySettings: { withUserInfo: true },
        withQueryParameters: true,
        withFragments: true,
      }),
      url => {
        const told = new URL(serverEntry('name', { url }).target)
        expect(told).toMatchObject({
          origin: new URL(url).origin,
          username: '',
          password: '',
          search: '',
          hash: '',
        })
      },
    ),
    RUNS,
  )
})

test('a handler of any shape either loads or is reported, and a report stops allows', () => {
  const anyOr = value => fc.oneof({ arbitrary: fc.constant(value), weight: 5 }, fc.jsonValue({ maxDepth: 1 }))
  const handler = fc.record({
    type: anyOr('command'),
    command: anyOr('x'),
    timeout: anyOr(5),
    args: anyOr([]),
  })
  fc.assert(
    fc.property(fc.array(fc.oneof(handler, anyOr({ type: 'command', command: 'x' }))), hooks => {
      const { handlers, problems } = loadConfiguration({ settings: { hooks: { PreToolUse: [{ hooks }] } } })
      const isReported = problems.some(({ code }) => code === 'invalid-handler')
      expect(isReported).toBe(handlers.length < hooks.length)
      for (const { mayAllow } of handlers) expect(mayAllow).toBe(!isReported)
    }),
    RUNS,
  )
})

test('an option that resolves has its declared type', () => {
  fc.assert(
    fc.property(
      fc.constantFrom('string', 'number', 'boolean'),
      fc.jsonValue({ maxDepth: 1 }),
      (type, key) => {
        const { options, errors } = resolveOptions({ key: { type } }, { key })
        expect(errors.length === 0).toBe(typeof key === type)
        expect(options.key).toBe(errors.length === 0 ? key : '')
      },
    ),
    RUNS,
  )
})

test('a name with one letter lost or in another case is a near miss of itself', () => {
  const names = ['PreToolUse', 'SessionStart', 'UserPromptSubmit', 'Notification']
  fc.assert(
    fc.property(fc.constantFrom(...names), fc.nat(9), (name, at) => {
      expect(nearMiss((name.slice(0, at) + name.slice(at + 1)).toUpperCase(), names)).toBe(name)
    }),
    RUNS,
  )
})
