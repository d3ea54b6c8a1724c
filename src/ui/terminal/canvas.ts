import type { Cell, Row } from './cells.ts'
import { codesOf, type Style } from './style.ts'

export interface Rectangle {
  readonly x: number
  readonly y: number
  readonly columns: number
  readonly rows: number
}

export function overlap(a: Rectangle, b: Rectangle): Rectangle {
  const x = Math.max(a.x, b.x)
  const y = Math.max(a.y, b.y)
  const columns = Math.max(0, Math.min(a.x + a.columns, b.x + b.columns) - x)
  return { x, y, columns, rows: Math.max(0, Math.min(a.y + a.rows, b.y + b.rows) - y) }
}

export function contains({ x, y, columns, rows }: Rectangle, point: { x: number; y: number }): boolean {
  return point.x >= x && point.x < x + columns && point.y >= y && point.y < y + rows
}

const BLANK: Cell = { text: ' ', width: 1, style: {} }

/** A grid of cells, on which what is painted later covers what was there. */
export class Canvas {
  /** The columns that a wide cell covers after its first hold a cell of no width. */
  readonly #grid: (Cell | undefined)[][]

  constructor(rows: number) {
    this.#grid = Array.from({ length: rows }, () => [])
  }

  /** A cell without a background keeps the one beneath it. */
  write(x: number, y: number, row: Row, clip: Rectangle): void {
    const line = this.#grid[y]
    if (!line || y < clip.y || y >= clip.y + clip.rows) return
    let column = x
    for (const cell of row) {
      if (column + cell.width > clip.x + clip.columns) return
      // What keeps to one row, such as a label, shows a newline or a tab as a space.
      if (column >= clip.x) put(line, column, cell.text < ' ' ? { ...cell, text: ' ' } : cell)
      column += cell.width
    }
  }

  fill({ x, y, columns, rows }: Rectangle, backgroundColor: string): void {
    const cell = { ...BLANK, style: { backgroundColor } }
    for (const line of this.#grid.slice(y, y + rows))
      for (let column = x; column < x + columns; column++) put(line, column, cell)
  }

  toLines(colorDepth: number): string[] {
    const known = new Map<Style, string>()
    const codes = (style: Style): string => {
      if (!known.has(style)) known.set(style, codesOf(style, colorDepth).join(';'))
      return known.get(style) ?? ''
    }
    return this.#grid.map(line => {
      let text = ''
      let current = ''
      for (const { text: character, style } of Array.from(line, cell => cell ?? BLANK)) {
        const next = codes(style)
        if (next !== current) text += `${current && '\x1b[0m'}${next && `\x1b[${next}m`}`
        current = next
        text += character
      }
      return current ? `${text}\x1b[0m` : text.trimEnd()
    })
  }
}

function put(line: (Cell | undefined)[], column: number, cell: Cell): void {
  const beneath = line[column]?.style.backgroundColor
  const style =
    beneath && !cell.style.backgroundColor ? { ...cell.style, backgroundColor: beneath } : cell.style
  // Half of a wide character cannot be shown.
  for (let at = column; line[at]?.width === 0; at--) blank(line, at - 1)
  for (let at = column + cell.width; line[at]?.width === 0; at++) blank(line, at)
  line[column] = style === cell.style ? cell : { ...cell, style }
  for (let at = 1; at < cell.width; at++) line[column + at] = { text: '', width: 0, style }
}

function blank(line: (Cell | undefined)[], column: number): void {
  line[column] = { ...BLANK, style: line[column]?.style ?? {} }
}
