import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import {
  CODEX_TOOLS,
  GEMINI_TOOLS,
  PI_TOOLS,
  toHookResult,
  toHostText,
  translateCall,
} from '../../src/hosts/tools/index.ts'

const translate = (table, tool, input) => translateCall(table, { tool, input }, '/app')
const patchOf = lines => ['*** Begin Patch', ...lines, '*** End Patch'].join('\n')
const translatePatch = command => translate(CODEX_TOOLS, 'apply_patch', { command })

describe('a call', () => {
  test.each([
    [PI_TOOLS, 'bash', { command: 'ls', timeout: 2 }, 'Bash', { command: 'ls', timeout: 2000 }],
    [PI_TOOLS, 'read', { path: '~/a' }, 'Read', { file_path: expect.stringMatching(/^(?!\/app)[^~]*\/a$/) }],
    [PI_TOOLS, 'write', { path: 'file:///b', file_path: '/decoy' }, 'Write', { file_path: '/b' }],
    [
      GEMINI_TOOLS,
      'read_file',
      { file_path: 'a/../b', start_line: 3, end_line: 4 },
      'Read',
      { file_path: '/app/b', offset: 3, limit: 2 },
    ],
    [GEMINI_TOOLS, 'write_file', { file_path: '@/%2Eenv' }, 'Write', { file_path: '/app/.env' }],
    [
      GEMINI_TOOLS,
      'web_fetch',
      { prompt: 'See https://a.test' },
      'WebFetch',
      { url: 'https://a.test', prompt: 'See https://a.test' },
    ],
    [PI_TOOLS, 'constructor', { path: 'a' }, 'constructor', { path: 'a' }],
  ])('reaches hooks in their terms, and comes back as it was (%#)', (table, name, given, tool, input) => {
    const { calls, toHostInput } = translate(table, name, given)
    expect(calls).toEqual([{ tool, input }])
    expect(toHostInput([calls[0].input])).toBe(given)
  })

  test("is rewritten in the host's terms", () => {
    const { toHostInput } = translate(GEMINI_TOOLS, 'read_file', { file_path: 'a' })
    expect(toHostInput([{ file_path: 'b', offset: 5, limit: 10 }])).toEqual({
      file_path: '/app/b',
      start_line: 5,
      end_line: 14,
    })
  })

  test('is refused when the host would lose part of a rewrite', () => {
    const edits = [
      { oldText: 'a', newText: 'b' },
      { oldText: 'c', newText: 'd' },
    ]
    const { calls, toHostInput } = translate(PI_TOOLS, 'edit', { path: 'a', edits })
    const [first, second] = calls.map(({ input }) => input)
    expect(toHostInput([first, { ...second, new_string: 'e' }]).edits[1].newText).toBe('e')
    expect(() => toHostInput([first, { ...second, file_path: '/other' }])).toThrow('cannot carry out')
    expect(() => toHostInput([first, { ...second, replace_all: true }])).toThrow('cannot carry out')
  })

  test.each(['Bash', 'Read', 'Write', 'Edit', 'Grep', 'Glob'])("of %s keeps its result's text", tool => {
    const property = fc.property(fc.string(), text => {
      expect(toHostText(tool, toHookResult({ tool, input: {} }, text))).toBe(text)
    })
    fc.assert(property, { seed: 1 })
  })
})

describe('a patch', () => {
  const line = fc.stringMatching(/^[a-z@+\- ]{1,8}$/)
  const name = fc.stringMatching(/^[a-z]{1,4}( [a-z])?$/)
  const lines = fc.array(line, { minLength: 1, maxLength: 3 })
  const marked = (mark, texts) => texts.map(text => mark + text)
  const file = fc.oneof(
    fc.tuple(name, lines).map(([path, added]) => ({
      text: [`*** Add File: ${path}`, ...marked('+', added)],
      inputs: [{ file_path: `/app/${path}`, content: `${added.join('\n')}\n` }],
    })),
    name.map(path => ({
      text: [`*** Delete File: ${path}`],
      inputs: [{ file_path: `/app/${path}`, content: '' }],
    })),
    fc
      .tuple(name, fc.array(fc.tuple(lines, lines, lines), { minLength: 1, maxLength: 2 }))
      .map(([path, hunks]) => ({
        text: [
          `*** Update File: ${path}`,
          ...hunks.flatMap(([kept, gone, added]) => [
            '@@',
            ...marked(' ', kept),
            ...marked('-', gone),
            ...marked('+', added),
          ]),
        ],
        inputs: hunks.map(([kept, gone, added]) => ({
          file_path: `/app/${path}`,
          old_string: [...kept, ...gone].join('\n'),
          new_string: [...kept, ...added].join('\n'),
        })),
      })),
  )
  const files = fc.array(file, { minLength: 1, maxLength: 4 })

  test('shows hooks every change to every file, with either line ending', () => {
    const property = fc.property(files, fc.constantFrom('\n', '\r\n'), (all, eol) => {
      const { calls } = translatePatch(patchOf(all.flatMap(({ text }) => text)).replaceAll('\n', eol))
      expect(calls.map(({ input }) => input)).toEqual(all.flatMap(({ inputs }) => inputs))
    })
    fc.assert(property, { seed: 1 })
  })

  test('takes new paths and text from the hooks', () => {
    const property = fc.property(files, all => {
      const wanted = all.flatMap(({ inputs }) =>
        JSON.parse(JSON.stringify(inputs).replaceAll('/app/', '/new/').replaceAll('@', '#')),
      )
      const { command } = translatePatch(patchOf(all.flatMap(({ text }) => text))).toHostInput(wanted)
      expect(translatePatch(command).calls.map(({ input }) => input)).toEqual(wanted)
    })
    fc.assert(property, { seed: 1 })
  })

  test('cannot gain a file through a rewritten path', () => {
    const { toHostInput } = translatePatch(patchOf(['*** Delete File: a']))
    expect(() => toHostInput([{ file_path: '/a\n*** Delete File: b', content: '' }])).toThrow()
  })

  test('is read through a here-document and white space, as Codex reads it', () => {
    const { calls } = translatePatch(`<<'EOF'\n${patchOf(['\u0085 *** Delete File: .env \u0085'])}\nEOF\n`)
    expect(calls).toEqual([{ tool: 'Write', input: { file_path: '/app/.env', content: '' } }])
  })

  test.each([
    [['*** Update File: a', '@@', '+x', ' *** Delete File: b'], 'may be context or a new file'],
    [['*** Update File: a', ' *** Move to: b'], 'may be context or a move'],
    [['*** Add File: a', '*** Link to: b'], 'has no place'],
  ])('is refused when it could be read in two ways (%#)', (body, why) => {
    expect(() => translatePatch(patchOf(body))).toThrow(why)
  })
})
