import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked'
import { type Cell, hang, padTo, type Row, toCells, widest, widthOf, wrap } from './cells.ts'
import { codeLeaf } from './code.ts'
import { ACCENT, DIM, type Style } from './style.ts'
import { linkCells } from './text.ts'
import type { Leaf } from './types.ts'

const EMPHASES = { strong: { bold: true }, em: { italic: true }, del: { strikethrough: true } }
const OPENS = /^(?:https?|file):/i
const WIDEST_RULE = 200

export function markdownLeaf(text: string, style: Style): Leaf {
  const tokens = lex(text)
  return columns => (tokens ? blocks(tokens, columns, style, true) : wrap(toCells(text, style), columns))
}

/** Undefined for text nested too deeply to parse or draw, which is shown as it was written. */
function lex(text: string): Token[] | undefined {
  try {
    const tokens = Lexer.lex(text)
    blocks(tokens, WIDEST_RULE, {}, false)
    return tokens
  } catch (error) {
    if (error instanceof RangeError) return undefined
    throw error
  }
}

function blocks(tokens: readonly Token[], columns: number, style: Style, isSpaced: boolean): Row[] {
  return tokens
    .map(token => block(token as MarkedToken, columns, style))
    .filter(rows => rows.length > 0)
    .flatMap((rows, at) => (isSpaced && at > 0 ? [[], ...rows] : rows))
}

function block(token: MarkedToken, columns: number, style: Style): readonly Row[] {
  switch (token.type) {
    case 'space':
    case 'def':
    case 'checkbox':
      return []
    case 'heading':
      return wrap(spans(token.tokens, { ...style, bold: true, underline: token.depth === 1 }), columns)
    case 'code':
      return codeLeaf({ source: token.text, language: token.lang })(columns)
    case 'hr':
      return [toCells('─'.repeat(Math.max(0, Math.min(columns, WIDEST_RULE))), DIM)]
    case 'blockquote': {
      const bar = toCells('▎ ', DIM)
      return hang(blocks(token.tokens, columns - 2, { ...style, italic: true }, true), bar, bar)
    }
    case 'list':
      return token.items.flatMap(({ task, checked, tokens }, at) => {
        const bullet = token.ordered ? `${Number(token.start) + at}.` : '•'
        const mark = toCells(`${task ? (checked ? '☑' : '☐') : bullet} `, style)
        return hang(blocks(tokens, columns - widthOf(mark), style, false), mark)
      })
    case 'table':
      return table(token, columns, style)
    default:
      return wrap(span(token, style), columns)
  }
}

function spans(tokens: readonly Token[], style: Style): Cell[] {
  return tokens.flatMap(token => span(token as MarkedToken, style))
}

function span(token: MarkedToken, style: Style): Cell[] {
  switch (token.type) {
    case 'strong':
    case 'em':
    case 'del':
      return spans(token.tokens, { ...style, ...EMPHASES[token.type] })
    case 'codespan':
      return toCells(token.text, { ...style, ...ACCENT })
    case 'br':
      return toCells('\n')
    case 'checkbox':
      return []
    case 'link': {
      const label = spans(token.tokens, style)
      return OPENS.test(token.href) ? linkCells(label, token.href, style) : label
    }
    default:
      if ('tokens' in token && token.tokens) return spans(token.tokens, style)
      return toCells('text' in token ? token.text : token.raw, style)
  }
}

function table({ header, rows, align }: Tokens.Table, columns: number, style: Style): Row[] {
  const grid = [header, ...rows].map((row, at) =>
    row.map(({ tokens }) => spans(tokens, at === 0 ? { ...style, bold: true } : style)),
  )
  const wanted = header.map((_, at) => Math.max(1, widest(grid.map(row => row[at] ?? []))))
  const widths = share(wanted, columns - 3 * (header.length - 1))
  const [head = [], ...body] = grid.map(row => {
    const wrapped = widths.map((width, at) => wrap(row[at] ?? [], width))
    return Array.from({ length: Math.max(...wrapped.map(({ length }) => length)) }, (_, line) =>
      widths.flatMap((width, at) => [
        ...toCells(at ? ' │ ' : '', DIM),
        ...aligned(wrapped[at]?.[line] ?? [], width, align[at]),
      ]),
    )
  })
  return [...head, toCells(widths.map(width => '─'.repeat(width)).join('─┼─'), DIM), ...body.flat()]
}

function aligned(row: Row, columns: number, side: string | null | undefined): Row {
  const spare = columns - widthOf(row)
  const before = side === 'right' ? spare : side === 'center' ? spare >> 1 : 0
  return padTo([...padTo([], before), ...row], columns)
}

/** Narrow columns get what they want, and the wide ones share the rest. */
function share(wanted: readonly number[], room: number): number[] {
  let left = room
  let cap = Number.POSITIVE_INFINITY
  for (const [at, width] of wanted.toSorted((a, b) => a - b).entries()) {
    cap = Math.max(1, Math.floor(left / (wanted.length - at)))
    if (width > cap) break
    left -= width
  }
  return wanted.map(width => Math.min(width, cap))
}
