import type { Layout } from '../live/protocol.ts'
import type { Rendering } from './types.ts'

/** The part of a rendering that fits on screen. */
export interface Window {
  /** For each row on screen, which line of the rendering it shows. */
  readonly rows: readonly number[]
  /** How many lines are out of sight. */
  readonly above: number
  readonly below: number
  readonly layout: Layout
}

/** At most `height` rows, scrolled by `offset`. What lies above and below a Box that scrolls stays put. */
export function windowOf({ lines, areas, scroller }: Rendering, height: number, offset: number): Window {
  const staysPut = scroller && lines.length - scroller.rows < height
  const { y: top, rows: contentRows } = staysPut ? scroller : { y: 0, rows: lines.length }
  const end = top + contentRows
  const bodyRows = Math.max(0, height - (lines.length - contentRows))
  const above = Math.max(0, Math.min(offset, contentRows - bodyRows))
  const below = Math.max(0, contentRows - bodyRows - above)
  const rows = [...range(0, top), ...range(top + above, end - below), ...range(end, lines.length)]
  const elements = areas
    .filter(({ element, hovers, y }) => element.props?.key && hovers.length > 0 && y >= top && y < end)
    .map(({ element, y, rows }) => ({ key: String(element.props?.key), top: y - top, rows }))
  return { rows, above, below, layout: { bodyRows, contentRows, elements } }
}

function range(from: number, to: number): number[] {
  return Array.from({ length: to - from }, (_, at) => from + at)
}
