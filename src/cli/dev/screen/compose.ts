import type { Pane } from '../../../ui/host/types.ts'
import type { Rectangle } from '../../../ui/terminal/canvas.ts'
import type { Playground } from '../playground.ts'
import { dispatchPanel, explanationOf } from './dispatch-panel.ts'
import { dim } from './elements.ts'
import { errorPanel, footerPanel, headerPanel, toastPanels } from './margins.ts'
import { completionPanels, promptPanel } from './prompt-panels.ts'
import { INSET, linesOf, type Panel, type Scene } from './scene.ts'
import { sessionPanel } from './session-panel.ts'
import { bandPanels, panePanel } from './site-panels.ts'

const SMALLEST = { columns: 40, rows: 12 }
/** From this width, a pane docks at the right, as in Claude Code. */
const DOCK_FROM_COLUMNS = 110
const DOCK = { leastColumns: 24, usualShare: 0.4, mostShare: 0.45 }
/** The band may take half the rows less these, as in Claude Code. */
const BAND_SHORTFALL = 5
/** A border around one line. */
const LEAST_PANEL_ROWS = 3
const LEAST_SESSION_ROWS = 6
const DISPATCH_SHARE = 0.38
/** How many other dispatches show around an open one, if there is room. */
const NEIGHBOURS = 3

/** Shares the screen out, from its edges inwards. */
export function compose(playground: Playground): Scene {
  const { size, runner, notices, sites } = playground
  if (size.columns < SMALLEST.columns || size.rows < SMALLEST.rows) {
    const plea = dim(`hookchain dev needs ${SMALLEST.columns} columns and ${SMALLEST.rows} rows.`)
    return {
      ...size,
      panels: [{ id: 'small', x: 0, y: 0, ...size, lines: linesOf(plea, size.columns, playground) }],
    }
  }
  const pane = runner.session?.ui.panes.find(({ isShown }) => isShown)
  const toasts = pane?.holdToasts ? [] : notices.show()
  const header = headerPanel(playground)
  const footer = footerPanel(toasts, playground)
  let free: Rectangle = above(footer, below(header, { x: 0, y: 0, ...size }))
  const prompt = promptPanel(free, playground)
  free = above(prompt, free)
  const completions = completionPanels(free, playground)
  const band = bandPanels(
    bottom(
      Math.min(Math.floor(size.rows / 2) - BAND_SHORTFALL, Math.max(0, free.rows - LEAST_PANEL_ROWS)),
      free,
    ),
    playground,
  )
  free = above(band[0] ?? prompt, free)
  const errors =
    runner.errors.length > 0 && free.rows >= LEAST_PANEL_ROWS ? [errorPanel(free, playground)] : []
  free = errors[0] ? below(errors[0], free) : free
  const main = mainPanels(pane, free, playground)
  const floating = [...toastPanels(toasts, main[0] ?? free, playground), ...completions]
  sites.sweep()
  return { ...size, panels: [header, ...errors, ...main, ...band, prompt, footer, ...floating] }
}

function mainPanels(pane: Pane | undefined, area: Rectangle, playground: Playground): Panel[] {
  if (area.rows < LEAST_PANEL_ROWS) return []
  if (!pane) return logPanels(area, playground)
  if (pane.placement === 'full' && playground.runner.session?.ui.keyboard === pane.id)
    return [panePanel(pane, 'full', area, playground)]
  if (area.columns >= DOCK_FROM_COLUMNS) {
    const wanted = (pane.columns ?? area.columns * DOCK.usualShare) + 2 * INSET.x
    const columns = Math.floor(Math.max(DOCK.leastColumns, Math.min(wanted, area.columns * DOCK.mostShare)))
    const left = { ...area, columns: area.columns - columns }
    return [
      ...logPanels(left, playground),
      panePanel(pane, 'dock', { ...area, x: left.columns, columns }, playground),
    ]
  }
  const wanted = (pane.rows ?? Math.floor(playground.size.rows / 2)) + 2 * INSET.y
  const spared =
    playground.focus === 'dispatches' ? Math.floor(area.rows / 3) : area.rows - LEAST_SESSION_ROWS
  const inline = panePanel(
    pane,
    'inline',
    bottom(Math.max(LEAST_PANEL_ROWS, Math.min(wanted, spared)), area),
    playground,
  )
  return [...logPanels(above(inline, area), playground), inline]
}

/** The session above the dispatches, which grow to hold an explanation. Short of room, only the one in use. */
function logPanels(area: Rectangle, playground: Playground): Panel[] {
  if (area.rows < LEAST_PANEL_ROWS) return []
  const explanation = explanationOf(area.columns, playground)
  const needed = explanation.length + LEAST_PANEL_ROWS
  const most = area.rows - LEAST_SESSION_ROWS
  const isInUse = playground.focus === 'dispatches'
  if (most < (isInUse ? needed : LEAST_PANEL_ROWS))
    return [(isInUse ? dispatchPanel : sessionPanel)(area, playground)]
  const rows = Math.min(most, Math.max(needed + NEIGHBOURS, Math.floor(area.rows * DISPATCH_SHARE)))
  const dispatches = dispatchPanel(bottom(rows, area), playground)
  return [sessionPanel(above(dispatches, area), playground), dispatches]
}

function above({ y }: Rectangle, area: Rectangle): Rectangle {
  return { x: area.x, y: area.y, columns: area.columns, rows: Math.max(0, y - area.y) }
}

function below({ y, rows }: Rectangle, area: Rectangle): Rectangle {
  return { ...area, y: y + rows, rows: Math.max(0, area.y + area.rows - y - rows) }
}

function bottom(rows: number, area: Rectangle): Rectangle {
  return { ...area, y: area.y + area.rows - rows, rows }
}
