import type { Pane } from '../../../ui/host/types.ts'
import type { Rectangle } from '../../../ui/terminal/canvas.ts'
import { toCells, widthOf } from '../../../ui/terminal/cells.ts'
import type { Playground } from '../playground.ts'
import type { Site } from '../state/site.ts'
import { ACCENT, dim, oneLine, text } from './elements.ts'
import { INSET, insideOf, lineOf, overflowOf, type Panel } from './scene.ts'

export type Placement = 'dock' | 'inline' | 'full'

const TAB_GAP = ' │ '
/** What the close mark takes of the top border. */
const CORNER_COLUMNS = 4
/** What the band keeps at its right, to count the rows that are out of sight. */
const GUTTER_COLUMNS = 5

/** An inline pane fits its tree, and stands on the bottom of `area`. */
export function panePanel(pane: Pane, placement: Placement, area: Rectangle, playground: Playground): Panel {
  const ui = playground.runner.session?.ui
  const { columns, rows } = insideOf(area)
  const { id, backgroundColor } = pane
  const props = { placement, bodyColumns: columns }
  const site = playground.sites.paint({
    component: 'Pane',
    requestId: id,
    props,
    columns,
    rows,
    backgroundColor,
  })
  const height = placement === 'inline' ? Math.max(1, site.lines.length) + 2 * INSET.y : area.rows
  const panes = ui?.panes ?? []
  const tabs = panes.flatMap(({ title, isShown }, at) => [
    dim(at > 0 && TAB_GAP),
    text(isShown ? { bold: true } : { dimColor: true }, title),
  ])
  return {
    ...area,
    id: 'pane',
    y: area.y + area.rows - height,
    rows: height,
    lines: site.lines,
    sites: [{ site, top: 0 }],
    border: {
      color: playground.focus === 'site' && ui?.keyboard === id ? ACCENT : 'gray',
      title: lineOf(oneLine(...tabs), columns - CORNER_COLUMNS, playground),
      corner: '×',
      foot: lineOf(dim(overflowOf(site.window.above, site.window.below)), columns, playground),
    },
    onClick(x, row) {
      if (row >= 0) return ui?.giveKeyboard(id)
      return x > columns - CORNER_COLUMNS
        ? ui?.closePane(id)
        : ui?.giveKeyboard(tabAt(panes, x - 1)?.id ?? id)
    },
    onWheel: by => site.view?.scroll(by),
  }
}

function tabAt(panes: readonly Pane[], x: number): Pane | undefined {
  let end = 0
  return panes.find(({ title }) => {
    end += widthOf(toCells(title + TAB_GAP))
    return x < end
  })
}

/** The band above the prompt, which stands on the bottom of `area`. */
export function bandPanels(area: Rectangle, playground: Playground): Panel[] {
  const columns = area.columns - GUTTER_COLUMNS - INSET.x
  const { rows } = area
  const props = { bodyColumns: columns, maxRows: rows, isWorking: playground.turns.isRunning }
  const site = playground.sites.paint({ component: 'AbovePrompt', props, columns, rows })
  const band = sitePanel(site, { x: INSET.x, y: area.y + rows - site.lines.length, columns })
  const { above, below } = site.window
  const count = lineOf(
    oneLine(dim(below > 0 ? overflowOf(0, below) : overflowOf(above, 0))),
    GUTTER_COLUMNS,
    playground,
  )
  const bar =
    playground.sites.withKeyboard === site ? lineOf(text({ color: ACCENT }, '▎'), 1, playground) : ''
  return [
    { ...band, onWheel: by => site.view?.scroll(by) },
    { ...band, id: 'band-focus', x: 0, columns: 1, lines: site.lines.map(() => bar), sites: [] },
    { ...band, id: 'band-gutter', x: band.x + columns, columns: GUTTER_COLUMNS, lines: [count], sites: [] },
  ]
}

/** A panel that is one site and nothing else. */
export function sitePanel(site: Site, place: Omit<Rectangle, 'rows'>): Panel {
  const { component, lines } = site
  return { ...place, id: component, rows: lines.length, lines, sites: [{ site, top: 0 }] }
}
