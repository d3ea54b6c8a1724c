import type { Fields } from '../../events/data.ts'
import { type Cell, type Part, type Row, splitLines, toCells, truncate, wrap } from './cells.ts'
import { DIM, type Style } from './style.ts'
import type { Leaf } from './types.ts'

/** Fits text to its width as the `wrap` and `maxLines` of a Text say. */
export function textLeaf(cells: Row, { wrap: mode = 'wrap', maxLines }: Fields): Leaf {
  const at = mode === 'truncate-start' ? 'start' : String(mode).endsWith('middle') ? 'middle' : 'end'
  const wraps = mode === 'wrap' || (at === 'end' && mode !== 'clip' && Number(maxLines) > 1)
  return columns => {
    if (cells.length === 0) return []
    const rows = wraps ? wrap(cells, columns) : splitLines(cells).map(row => truncate(row, columns, at))
    if (typeof maxLines !== 'number' || rows.length <= maxLines) return rows
    const last = rows[maxLines - 1] ?? []
    return [...rows.slice(0, maxLines - 1), truncate([...last, ...toCells('…', last.at(-1)?.style)], columns)]
  }
}

/** The address is shown beside the text, and never sent to the terminal as a hyperlink. */
export function linkCells(label: Row, href: string, style: Style): Cell[] {
  const part: Part = { href }
  const isBare = label.length === 0 || label.map(({ text }) => text).join('') === href
  const shown = (isBare ? toCells(href, style) : label).map(cell => ({
    ...cell,
    style: { color: 'ide', ...cell.style, underline: true },
    part,
  }))
  return isBare ? shown : [...shown, ...toCells(` (${href})`, DIM)]
}
