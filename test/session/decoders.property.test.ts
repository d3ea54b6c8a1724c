import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { plain, plainLine } from '../../src/cli/terminal/plain.ts'
import { mapStack } from '../../src/mods/positions.ts'
import { fromContent, toContent } from '../../src/nouns/bytes.ts'
import { fromEnvelope, toEnvelope } from '../../src/session/tools/envelope.ts'
import { Transcript } from '../../src/session/transcript.ts'
import { makeFolder } from '../support/project.ts'

const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 7, numRuns: 200 })
const anyText = fc.string({ unit: 'binary' })

test("a host's transcript gives its messages, whatever lies between them and wherever it is cut", () => {
  const path = join(makeFolder(), 'transcript.jsonl')
  const message = fc.record({ role: fc.constantFrom('user', 'assistant'), content: anyText })
  const junk = fc.oneof(anyText, fc.json(), fc.constant('{"message":{"role":"user","content":1}}'))
  holds(fc.array(fc.tuple(message, junk)), fc.constantFrom('\n', '\r\n'), (rows, end) => {
    const lines = rows.flatMap(([each, other]) => [JSON.stringify({ message: each }), other])
    writeFileSync(path, `${lines.join(end)}${end}{"message":{"role":"us`)
    expect(new Transcript({}, { path }).read()).toMatchObject(rows.map(([each]) => ({ ...each })))
  })
})

test("a tool's input comes out of the envelope as it went in, and never replaces the event's own fields", () => {
  const key = fc.constantFrom('a', 'b', 'tool', 'tool_use_id', 'agentId', 'requestMeta', '__proto__')
  holds(fc.dictionary(key, fc.jsonValue({ maxDepth: 2 })), input => {
    const use = { tool: 'Bash', id: 'id', input }
    const envelope = structuredClone(toEnvelope(use))
    expect([envelope.tool, envelope.tool_use_id, envelope.agentId]).toEqual(['Bash', 'id', undefined])
    expect(fromEnvelope(envelope, use)).toBe(input)
  })
})

test('any bytes come back from the form in which hooks see them', () =>
  holds(fc.oneof(fc.uint8Array(), anyText), data => {
    expect(fromContent(toContent(Buffer.from(data)))).toEqual(Buffer.from(data))
  }))

test("a stack keeps the frames in a mod's files, whatever their paths, and no others", () => {
  const path = fc.stringMatching(/^\/[\w ():.-]{1,12}\.js$/)
  holds(path, fc.nat(), fc.boolean(), (file, line, isNamed) => {
    const frameIn = where =>
      isNamed ? `    at hook (${where}:${line + 1}:2)` : `    at ${where}:${line + 1}:2`
    const stack = ['Error: No.', frameIn('/engine.cjs'), frameIn(file), '    at Array.map (<anonymous>)']
    expect(mapStack(stack.join('\n'), [{ path: file }])).toBe(`Error: No.\n${frameIn(file)}`)
  })
})

test('printed text holds nothing that a terminal would obey', () => {
  const unit = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 1 }),
    fc.constantFrom(...'\x1b\x9b\r\n\x07\u202e'),
  )
  holds(fc.string({ unit }), text => {
    expect(plain(text)).not.toMatch(/(?![\t\n])[\p{Cc}\u202e]/u)
    expect(plainLine(text)).not.toContain('\n')
  })
})
