import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { loadConfiguration } from '../../src/config/load.ts'
import { makeFolder } from '../support/project.ts'
import { codesOf, commandsOf, failureOf } from './support.ts'

const SETTINGS = `{
  "hooks": {
    "PreToolUse": [
      {
        "matcher": "Bash",
        "hooks": [{ "type": "command", "command": "echo café" }]
      }
    ]
  }
}
`

function load(content) {
  const file = join(makeFolder(), 'my settings.json')
  writeFileSync(file, content)
  return loadConfiguration({ settings: file })
}

describe('a file loads, with the right lines, when it is saved', () => {
  test.each([
    ['plainly', SETTINGS, []],
    ['with a byte-order mark', `\uFEFF${SETTINGS}`, [{ kind: 'byte-order-mark', line: 1 }]],
    ['with CRLF', SETTINGS.replaceAll('\n', '\r\n'), []],
    ['with a comment', SETTINGS.replace('"Bash",', '"Bash", // shell'), [{ kind: 'comment', line: 5 }]],
    ['with a trailing comma', SETTINGS.replace('}]', '}],'), [{ kind: 'trailing-comma', line: 6 }]],
    ['as UTF-16 LE', Buffer.from(`\uFEFF${SETTINGS}`, 'utf16le'), [{ kind: 'byte-order-mark', line: 1 }]],
    [
      'as UTF-16 BE',
      Buffer.from(`\uFEFF${SETTINGS}`, 'utf16le').swap16(),
      [{ kind: 'byte-order-mark', line: 1 }],
    ],
  ])('%s', (_how, content, leniencies) => {
    const { handlers, problems, documents } = load(content)
    expect(problems).toEqual([])
    expect(handlers).toMatchObject([{ command: 'echo café', line: 6, matcherAt: { line: 5 } }])
    expect(documents[0].leniencies).toEqual(leniencies)
  })
})

test('an empty file loads with a warning', () => {
  expect(codesOf(load(''))).toEqual(['nothing-declared'])
})

test('a file in a Windows code page loads, and the misread line is named', () => {
  const { handlers, problems } = load(Buffer.from(SETTINGS, 'latin1'))
  expect(handlers).toHaveLength(1)
  expect(problems).toMatchObject([{ code: 'file-encoding', line: 6 }])
})

test('a repeated key is reported with both lines, and the last one counts', () => {
  const configuration = load(SETTINGS.replace('    ]\n', '    ],\n    "PreToolUse": []\n'))
  expect(commandsOf(configuration)).toEqual([])
  expect(configuration.problems).toMatchObject([
    { code: 'duplicate-key', line: 9, message: expect.stringContaining('line 3') },
  ])
})

test.each([
  ['a missing comma', SETTINGS.replace('"Bash",', '"Bash"'), 'file-syntax', 6, 'comma'],
  ['a Windows path', SETTINGS.replace('echo', 'C:\\Program'), 'file-syntax', 6, 'forward slashes'],
  ['curly quotes', SETTINGS.replace('"Bash"', '“Bash”'), 'file-syntax', 5, 'straight double quotes'],
  ['a cut-off end', SETTINGS.slice(0, -2), 'file-syntax', 10, 'closing }'],
  ['a list at the top', '[]', 'file-syntax', 1, 'not an object'],
  ['UTF-16 without a mark', Buffer.from(SETTINGS, 'utf16le'), 'file-syntax', 0, 'UTF-16'],
  ['more than 5 MB', `{"a":"${'x'.repeat(5 * 2 ** 20)}"}`, 'file-over-limit', 0, '5 MB'],
  ['deep nesting', `{"a":${'['.repeat(100_000)}`, 'file-over-limit', 1, '1000'],
])('a file with %s is refused, with the cause', (_what, content, code, line, cause) => {
  const error = failureOf(() => load(content))
  expect(error.problems).toMatchObject([{ code, line }])
  expect(error.message).toContain(cause)
})

test('one error lists every named file that cannot load', () => {
  const root = makeFolder({ 'broken.json': '{' })
  const settings = [join(root, 'absent.json'), join(root, 'broken.json'), root]
  const error = failureOf(() => loadConfiguration({ settings, plugins: [join(root, 'nowhere')] }))
  expect(codesOf(error)).toEqual(['file-missing', 'file-syntax', 'file-unreadable', 'file-missing'])
})

test('no message quotes a value, which may be a secret', () => {
  expect(failureOf(() => load('{ "env": { "KEY": hunter2 } }')).message).not.toContain('hunter2')
  expect(failureOf(() => load('{ "env": { "KEY": ["hunter2"] } }')).message).not.toContain('hunter2')
})
