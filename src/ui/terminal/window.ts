import type { Layout } from '../live/protocol.ts'
import type { Rendering } from './types.ts'

/** The part of a rendering that fits on screen. */
export interface Window {
  /** For each row on screen, the line of the rendering that it shows. `more` counts those that are out of sight. */
  readonly rows: readonly (number | { readonly more: string })[]
  readonly layout: Layout
}

/** At most `height` rows, scrolled by `offset`. What lies above and below a Box that scrolls stays put. */
export function windowOf({ lines, areas, scroller }: Rendering, height: number, offset: number): Window {
  const staysPut = scroller && lines.length - scroller.rows < height - 1
  const { y: top, rows: contentRows } = staysPut ? scroller : { y: 0, rows: lines.length }
  const room = height - (lines.length - contentRows)
  const isCut = contentRows > room
  const bodyRows = Math.max(0, isCut ? room - 1 : room)
  const above = Math.max(0, Math.min(offset, contentRows - bodyRows))
  const below = Math.max(0, contentRows - bodyRows - above)
  const counts = [above && `↑ ${above} more`, below && `↓ ${below} more`]

  const rows = [
    ...range(0, top),
    ...range(top + above, top + contentRows - below),
    ...(isCut && room > 0 ? [{ more: counts.filter(Boolean).join('  ') }] : []),
    ...range(top + contentRows, lines.length),
  ]
  const elements = areas
    .filter(({ element, hovers, y }) => element.props?.key !== undefined && hovers.length > 0 && y >= top)
    .filter(({ y }) => y < top + contentRows)
    .map(({ element, y, rows }) => ({ key: String(element.props?.key), top: y - top, rows }))
  return { rows, layout: { bodyRows, contentRows, elements } }
}

function range(from: number, to: number): number[] {
  return Array.from({ length: to - from }, (_, at) => from + at)
}
