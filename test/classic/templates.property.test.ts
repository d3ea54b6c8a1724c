import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { expandHeaders, isUrlAllowed } from '../../src/classic/handlers/http-policy.ts'
import { invocationOf } from '../../src/classic/handlers/invocation.ts'
import { expandFields } from '../../src/classic/handlers/mcp-tool.ts'
import { embeddedObject, readStdout } from '../../src/classic/read/stdout.ts'
import { fillServer } from '../../src/config/mcp.ts'

const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 7, numRuns: 300 })

/** Text that a careless second pass, or `String.replace`, would read as more than text. */
const hostile = fc
  .array(
    fc.oneof(
      fc.string({ unit: 'binary', maxLength: 3 }),
      fc.constantFrom(
        '$&',
        "$'",
        '$1',
        '$SECRET',
        '${SECRET}',
        '${CLAUDE_PROJECT_DIR}',
        '${user_config.a}',
        '\r\n',
      ),
    ),
    { minLength: 1 },
  )
  .map(parts => parts.join(''))
  .filter(Boolean)

describe('a value that fills a placeholder stays text', () => {
  test("in a command's arguments", () =>
    holds(hostile, hostile, (option, folder) => {
      const args = ['<${user_config.a}>', '${CLAUDE_PROJECT_DIR}']
      const handler = { command: 'check', args, source: { plugin: { storedOptions: { a: option } } } }
      expect(invocationOf(handler, { CLAUDE_PROJECT_DIR: folder }).args).toEqual([`<${option}>`, folder])
    }))

  test('in a header, where it cannot start another or reach a variable that is not allowed', () =>
    holds(hostile, token => {
      const handler = { headers: { A: '$TOKEN ${TOKEN} $SECRET' }, allowedEnvVars: ['TOKEN'] }
      expect(expandHeaders(handler, { TOKEN: token, SECRET: 'hunter2' }, {})).toEqual({
        headers: { a: `${token} ${token} `.replace(/\p{Cc}/gu, '') },
        withheld: ['SECRET'],
      })
    }))

  test("in an MCP tool's input", () =>
    holds(hostile, command => {
      const input = { list: ['<${tool_input.command}>', '${tool_input}', '${tool_input.constructor}'] }
      expect(expandFields(input, { tool_input: { command }, SECRET: 'hunter2' })).toEqual({
        list: [`<${command}>`, JSON.stringify({ command }), ''],
      })
    }))

  test("in an MCP server's definition", () =>
    holds(hostile, value => {
      const definition = { command: '${A}', args: ['${A:-no}', '${B:-yes}'] }
      const surroundings = { env: { A: value, SECRET: 'hunter2' }, projectDir: '/work' }
      expect(fillServer({ definition }, surroundings)).toEqual({ command: value, args: [value, 'yes'] })
    }))
})

test('a URL is allowed by its own host, whatever else it holds', () => {
  const decoy = fc.constantFrom('', 'a.example.com', '.example.com/', 'a.example.com:443', '%2F')
  const host = fc.constantFrom('a.example.com', 'example.com.evil.test', 'evil.test', 'aexample.com')
  holds(decoy, host, fc.constantFrom('/', '?', '#', '\\'), decoy, (login, name, separator, rest) => {
    const url = new URL(`https://${login}@${name}${separator}${rest}`)
    expect(isUrlAllowed(url, ['https://*.example.com/*'])).toBe(url.hostname.endsWith('.example.com'))
  })
})

describe("a handler's stdout", () => {
  const object = fc
    .dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 }))
    .map(fields => JSON.stringify(fields))
  const blank = fc.constantFrom('', '\n', '\r\n', ' \t', '\uFEFF')

  test('is read as the object that it holds, whatever space or mark surrounds it', () =>
    holds(blank, object, blank, (before, json, after) => {
      expect(readStdout(before + json + after)).toEqual({ kind: 'json', fields: JSON.parse(json) })
      expect(embeddedObject(`Here: ${before}${json}${after}.`)).toEqual(JSON.parse(json))
    }))

  test('is JSON only when it parses, however it was damaged', () =>
    holds(object, fc.nat(), fc.constantFrom('', '}', '{', '"', '}\n{', '\\'), (json, at, damage) => {
      const cut = at % json.length
      const text = json.slice(0, cut) + damage + json.slice(cut + 1)
      const { kind, fields } = readStdout(text)
      if (kind === 'json') expect(fields).toEqual(JSON.parse(text))
      else expect(['text', 'invalid']).toContain(kind)
    }))
})
