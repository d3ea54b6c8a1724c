import stringWidth from 'string-width'
import type { Style } from './style.ts'

/** Which part of an element a cell is, where the element has parts that can be picked. */
export interface Part {
  /** A link of a Markdown. */
  readonly href?: string
  /** An option of a Select. */
  readonly value?: string
}

/** One character as the eye sees it. */
export interface Cell {
  readonly text: string
  readonly width: number
  readonly style: Style
  readonly part?: Part | undefined
}

export type Row = readonly Cell[]

const segmenter = new Intl.Segmenter()
const ONE_COLUMN_EACH = /^[ -~\t\n\u2500-\u259f\u2800-\u28ff]*$/
const CONTROL = /[^\P{Cc}\t\n]|\p{Cs}/gu
const TAB_COLUMNS = 8
/** The marks that reorder a line. */
const REORDERING = /[\u202a-\u202e\u2066-\u2069]/g
/** The segmenter's time grows with the square of what it is given, so it is given pieces. */
const PIECES = /[^ \t\n]{1,256}|[ \t\n]/gu

export function graphemesOf(text: string): string[] {
  return (text.match(PIECES) ?? []).flatMap(piece =>
    ONE_COLUMN_EACH.test(piece) ? [...piece] : Array.from(segmenter.segment(piece), one => one.segment),
  )
}

/** All text reaches the screen through here, and nothing that a terminal would obey gets past. */
export function toCells(text: string, style: Style = {}, part?: Part): Cell[] {
  const safe = text
    .replace(/\r\n?|[\u2028\u2029]/g, '\n')
    .replace(CONTROL, '\ufffd')
    .replace(REORDERING, '')
  return graphemesOf(safe)
    .map(one => ({ text: one, width: ONE_COLUMN_EACH.test(one) ? 1 : stringWidth(one), style, part }))
    .filter(({ width }) => width > 0)
}

export function widthOf(row: Row): number {
  return row.reduce((sum, { width }) => sum + width, 0)
}

export function widest(rows: readonly Row[]): number {
  return rows.reduce((most, row) => Math.max(most, widthOf(row)), 0)
}

export function padTo(row: Row, columns: number): Row {
  return [...row, ...toCells(' '.repeat(Math.max(0, columns - widthOf(row))))]
}

/** Tabs become spaces here, where the start of each line is known. */
export function splitLines(cells: Row): Row[] {
  const rows: Cell[][] = [[]]
  let column = 0
  for (const cell of cells) {
    const width = cell.text === '\t' ? TAB_COLUMNS - (column % TAB_COLUMNS) : cell.width
    if (cell.text === '\n') rows.push([])
    else if (cell.text === '\t') rows.at(-1)?.push(...Array<Cell>(width).fill({ ...cell, text: ' ' }))
    else rows.at(-1)?.push(cell)
    column = cell.text === '\n' ? 0 : column + width
  }
  return rows
}

/** Breaks at newlines, then at spaces, and inside a word only when it fills a row. */
export function wrap(cells: Row, columns: number): Row[] {
  return splitLines(cells).flatMap(line => breakLine(line, columns, true))
}

/** Breaks at newlines and at the edge, and drops nothing. */
export function fold(cells: Row, columns: number): Row[] {
  return splitLines(cells).flatMap(line => breakLine(line, columns, false))
}

function breakLine(line: Row, columns: number, prefersSpaces: boolean): Row[] {
  const rows: Row[] = []
  let start = 0
  do {
    let end = start + Math.max(1, countFitting(line, columns, start))
    if (prefersSpaces && end < line.length) {
      const space = line.slice(start, end + 1).findLastIndex(({ text }) => text === ' ')
      if (space > 0) end = start + space
    }
    rows.push(line.slice(start, end))
    start = prefersSpaces && line[end]?.text === ' ' ? end + 1 : end
  } while (start < line.length)
  return rows
}

function countFitting(row: Row, columns: number, start = 0): number {
  let end = start
  for (let room = columns; (row[end]?.width ?? Number.NaN) <= room; end++) room -= row[end]?.width ?? 0
  return end - start
}

/** The row, with an ellipsis in place of what does not fit. */
export function truncate(row: Row, columns: number, at: 'start' | 'middle' | 'end' = 'end'): Row {
  if (widthOf(row) <= columns) return row
  if (columns < 1) return []
  const before = { start: 0, middle: Math.floor(columns / 2), end: columns - 1 }[at]
  const head = row.slice(0, countFitting(row, before))
  const tail = row.slice(row.length - countFitting(row.toReversed(), columns - 1 - before))
  return [...head, ...toCells('…', row[head.length]?.style), ...tail]
}

/** Puts `first` before the first row and `rest` before the others. */
export function hang(rows: readonly Row[], first: Row, rest: Row = padTo([], widthOf(first))): Row[] {
  return rows.map((row, at) => [...(at === 0 ? first : rest), ...row])
}
