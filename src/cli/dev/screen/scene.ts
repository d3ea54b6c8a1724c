import { stripVTControlCharacters, styleText } from 'node:util'
import stringWidth from 'string-width'
import wrapAnsi from 'wrap-ansi'
import type { Rectangle } from '../../../ui/terminal/canvas.ts'
import { renderTree } from '../../../ui/terminal/index.ts'
import type { UiElement } from '../../../ui/tree/element.ts'
import type { Paint } from '../../terminal/paint.ts'
import type { Playground } from '../playground.ts'
import type { Site } from '../state/site.ts'

/** A rectangle of the screen. */
export interface Panel extends Rectangle {
  readonly id: string
  readonly lines: readonly string[]
  readonly border?: Border
  /** The sites that its lines show, and the line at which each starts. */
  readonly sites?: readonly { readonly site: Site; readonly top: number }[]
  /** Hears a click that no site took, in the cells of its lines. The top border is row -1. */
  readonly onClick?: (x: number, row: number) => unknown
  readonly onWheel?: (rows: number) => unknown
}

export interface Border {
  readonly color: string
  /** Lines that are set into it: at the top left, the top right and the bottom right. */
  readonly title?: string
  readonly corner?: string
  readonly foot?: string
}

/** One frame. A later panel covers an earlier one. */
export interface Scene {
  readonly columns: number
  readonly rows: number
  readonly panels: readonly Panel[]
}

/** What a border and its padding take on each side. */
export const INSET = { x: 2, y: 1 }

const CODE_GUTTER = /^[ >]*\d+ \|/
const HARD = { hard: true, trim: false }

export function insideOf({ x, y, columns, rows }: Rectangle): Rectangle {
  return {
    x: x + INSET.x,
    y: y + INSET.y,
    columns: columns - 2 * INSET.x,
    rows: Math.max(0, rows - 2 * INSET.y),
  }
}

export function linesOf(tree: UiElement, columns: number, { colorDepth }: Playground): readonly string[] {
  return renderTree(tree, { columns, colorDepth }).lines
}

export function lineOf(tree: UiElement, columns: number, playground: Playground): string {
  return linesOf(tree, columns, playground)[0] ?? ''
}

/** What another command would print, as lines. */
export function printed(
  print: (paint: Paint) => string,
  columns: number,
  { colorDepth }: Playground,
): string[] {
  const paint: Paint = (style, text) =>
    colorDepth > 1 ? styleText(style, text, { validateStream: false }) : text
  return print(paint)
    .replaceAll('\t', '  ')
    .split('\n')
    .flatMap(line => fitted(line, columns))
}

/** A line of a code frame is cut. Any other goes on beneath its own indentation. */
function fitted(line: string, columns: number): string[] {
  if (stringWidth(line) <= columns) return [line]
  const bare = stripVTControlCharacters(line)
  if (CODE_GUTTER.test(bare))
    return [`${wrapAnsi(line, columns - 1, { ...HARD, wordWrap: false }).split('\n')[0]}…`]
  const indent = (/^[ │]*/.exec(bare)?.[0] ?? '').slice(0, columns >> 1)
  const rows = wrapAnsi(line, columns - indent.length, HARD).split('\n')
  return rows.map((row, at) => (at === 0 ? row : indent + row))
}

/** How many rows are out of sight. */
export function overflowOf(above: number, below: number): string {
  return [above > 0 && `↑ ${above}`, below > 0 && `↓ ${below}`].filter(Boolean).join(' ')
}
