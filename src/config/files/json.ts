import { printParseErrorCode, visit } from 'jsonc-parser'
import { LIMITS } from '../../events/limits.ts'
import {
  type Document,
  type DuplicateKey,
  FileError,
  type Key,
  type Leniency,
  type Lines,
  Located,
} from './document.ts'

const QUOTES = 'Write keys and text in straight double quotes.'
const BACKSLASH = 'Write a backslash as two, or use forward slashes in paths.'
const UNCLOSED = 'Close the text on the same line, and write a quote inside it as \\".'

/** The parser's complaints as a cause and a remedy. None quotes the file, which may hold secrets. */
const COMPLAINTS: Partial<Record<ReturnType<typeof printParseErrorCode>, [string, string?]>> = {
  InvalidSymbol: ['there is a stray word or character', `${QUOTES} Start a comment with //.`],
  PropertyNameExpected: ['a key is missing', QUOTES],
  ValueExpected: ['a value is missing'],
  ColonExpected: ['a colon is missing'],
  CommaExpected: ['a comma is missing'],
  CloseBraceExpected: ['a closing } is missing'],
  CloseBracketExpected: ['a closing ] is missing'],
  EndOfFileExpected: ['there is more after the top-level value has closed'],
  UnexpectedEndOfComment: ['a comment is never closed'],
  UnexpectedEndOfString: ['a text is never closed', UNCLOSED],
  InvalidEscapeCharacter: ['a backslash starts no known escape', BACKSLASH],
  InvalidUnicode: ['a \\u lacks its four hexadecimal digits', BACKSLASH],
  InvalidCharacter: ['a text holds a tab or another control character', 'Write a tab as \\t.'],
}

/** An object or array whose end has not been reached. */
interface Open {
  readonly line: number
  readonly values: Map<Key, unknown>
  readonly members: Map<Key, Lines>
  /** In an object, the key whose value comes next. */
  property?: { readonly key: string; readonly line: number }
}

/** Parses JSON as people save it: a byte-order mark, comments and trailing commas are all read. */
export function parseJson(text: string, file: string): Document {
  const source = text.replace(/^\uFEFF/, '')
  const leniencies: Leniency[] = source === text ? [] : [{ kind: 'byte-order-mark', line: 1 }]
  const duplicates: DuplicateKey[] = []
  const stack: Open[] = []
  let root = new Located({}, file, { line: 1 })
  let danglingCommaLine = 0

  function add(value: unknown, lines: Lines): void {
    danglingCommaLine = 0
    const parent = stack.at(-1)
    if (!parent) {
      root = new Located(value, file, lines)
      return
    }
    const { key, line } = parent.property ?? { key: parent.values.size, line: lines.line }
    const lost = parent.members.get(key)
    if (lost) duplicates.push({ key: String(key), line, lostLine: lost.line })
    parent.values.set(key, value)
    parent.members.set(key, { line, members: lines.members })
  }

  function open(_offset: number, _length: number, row: number): void {
    if (stack.length === LIMITS.nesting) {
      throw new FileError(
        'file-over-limit',
        row + 1,
        `Values nest deeper than the limit of ${LIMITS.nesting}.`,
      )
    }
    danglingCommaLine = 0
    stack.push({ line: row + 1, values: new Map(), members: new Map() })
  }

  function close(build: (values: Open['values']) => unknown): void {
    if (danglingCommaLine) leniencies.push({ kind: 'trailing-comma', line: danglingCommaLine })
    const closed = stack.pop()
    if (closed) add(build(closed.values), closed)
  }

  visit(
    source,
    {
      onObjectBegin: open,
      onArrayBegin: open,
      onObjectEnd: () => close(Object.fromEntries),
      onArrayEnd: () => close(values => [...values.values()]),
      onObjectProperty(key, _offset, _length, row) {
        const parent = stack.at(-1)
        if (parent) parent.property = { key, line: row + 1 }
      },
      onLiteralValue: (value, _offset, _length, row) => add(value, { line: row + 1 }),
      onSeparator(character, _offset, _length, row) {
        if (character === ',') danglingCommaLine = row + 1
      },
      onComment: (_offset, _length, row) => leniencies.push({ kind: 'comment', line: row + 1 }),
      onError(error, _offset, _length, row, column) {
        const [cause, fix] = COMPLAINTS[printParseErrorCode(error)] ?? ['a number is malformed']
        throw new FileError(
          'file-syntax',
          row + 1,
          `This is not JSON: ${cause} at column ${column + 1}.`,
          fix,
        )
      },
    },
    { allowTrailingComma: true, allowEmptyContent: true },
  )
  return { root, leniencies, duplicates }
}
