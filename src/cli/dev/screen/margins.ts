import type { Rectangle } from '../../../ui/terminal/canvas.ts'
import type { UiElement } from '../../../ui/tree/element.ts'
import { plural } from '../../terminal/layout.ts'
import { formatProblem } from '../../terminal/problem.ts'
import type { Playground } from '../playground.ts'
import type { Toast } from '../state/notices.ts'
import { ACCENT, box, dim, fixed, oneLine, stack, text } from './elements.ts'
import { undrawnSites } from './guide.ts'
import { INSET, insideOf, lineOf, linesOf, overflowOf, type Panel, printed } from './scene.ts'

// What lies around the main panels: the header, a failed load, the footer and toasts.

const STATUS_ROWS = 5
const TOAST_COLUMNS = 44
const TOAST_ROWS = 3

export function headerPanel(playground: Playground): Panel {
  const { runner, setup, size } = playground
  const columns = size.columns - 2
  const names = runner.engine?.plugins.map(({ name }) => name).join(', ')
  const header = box(
    { gap: 2 },
    fixed(text({ bold: true, color: ACCENT }, 'hookchain dev')),
    box(
      { flexGrow: 1, width: 0 },
      oneLine(names, dim(runner.engine && `  ${plural(runner.hooks.length, 'hook')}`)),
    ),
    setup.hasRealTools && fixed(text({ color: 'warning' }, 'real tools')),
    setup.options.host?.model && fixed(text({ color: 'warning' }, 'real model')),
    fixed(condition(playground)),
  )
  const lines = linesOf(stack(header, undrawnSites(playground)), columns, playground)
  return { id: 'header', x: 1, y: 0, columns, rows: lines.length, lines }
}

function condition({ runner: { errors, session, reloads } }: Playground): UiElement {
  if (errors.length > 0) return text({ color: 'error' }, `✗ ${plural(errors.length, 'error')}`)
  if (!session) return dim('starting…')
  return text(
    {},
    text({ color: 'success' }, '● '),
    dim(reloads > 0 ? `reloaded ×${reloads}` : 'watching for saves'),
  )
}

/** Hangs from the top of `area`. */
export function errorPanel(area: Rectangle, playground: Playground): Panel {
  const { errors, session } = playground.runner
  const { columns, rows } = insideOf(area)
  const shown = errors.slice(0, rows)
  const all = printed(
    paint => shown.map(problem => formatProblem(problem, paint)).join('\n\n'),
    columns,
    playground,
  )
  const lines = all.slice(0, rows)
  const title = session ? 'Not reloaded. The last good version still runs' : 'Not loaded. Fix it and save'
  return {
    ...area,
    id: 'errors',
    rows: lines.length + 2 * INSET.y,
    lines,
    border: {
      color: 'red',
      title: lineOf(oneLine(text({ bold: true, color: 'error' }, title)), columns, playground),
      foot: lineOf(dim(overflowOf(0, all.length - lines.length)), columns, playground),
    },
  }
}

/** The status lines and the hint, under the prompt. */
export function footerPanel(toasts: readonly Toast[], playground: Playground): Panel {
  const { sites, notices, turns, composer, size } = playground
  const columns = size.columns - 2 * INSET.x
  const isWorking = turns.isRunning
  const maxRows = Math.min(STATUS_ROWS, Math.floor(size.rows / 8))
  const props = { text: null, isManaged: false, isWorking, maxRows, columns }
  const status = sites.paint({ component: 'StatusLine', props, columns })
  const hintProps = { isDraft: composer.draft.text !== '', isWorking, hint: hintOf(playground) }
  const hint = sites.paint({ component: 'PromptHint', props: hintProps, columns })
  const modes = sites.paint({ component: 'SessionMode', props: { modes: [] }, columns })
  const own = stack(
    ...toasts.filter(({ isOnBar }) => isOnBar).map(toast => oneLine(toast.text)),
    ...[...notices.statuses].map(([plugin, line]) => oneLine(dim(`${plugin}: `), line)),
  )
  const above = [...linesOf(own, columns, playground).slice(0, maxRows), ...status.lines.slice(0, maxRows)]
  const lines = [...above, ...modes.lines.slice(0, 1), hint.lines[0] ?? '']
  return {
    id: 'footer',
    x: INSET.x,
    y: size.rows - lines.length,
    columns,
    rows: lines.length,
    lines,
    sites: [
      { site: hint, top: lines.length - 1 },
      { site: modes, top: above.length },
    ],
  }
}

function hintOf({ focus, questions, sites, agent, turns, composer, dispatches, runner }: Playground): string {
  const hasPane = (runner.session?.ui.panes.length ?? 0) > 0
  const control = sites.withKeyboard?.focused?.element.type
  const moves = ['tab next', control === 'Select' ? '↑↓ choose' : '↑↓ move', 'enter act']
  const hints = {
    question: ['↑↓ choose', questions.current?.takesMany && 'space tick', 'enter answer', 'esc dismiss'],
    site: [
      ...(control === 'Client' ? ['keys go to the Client'] : moves),
      hasPane && 'ctrl+x close pane',
      'esc prompt',
    ],
    dispatches: ['↑↓ select', `enter ${dispatches.isOpen ? 'fold' : 'explain'}`, 'a show all', 'esc prompt'],
    prompt: [
      turns.isHeld && ':end finish the turn',
      agent.running > 0 && 'esc interrupt',
      composer.completions.length > 0 ? 'tab complete' : 'tab move focus',
      'ctrl+o explain',
      ':help',
      'ctrl+c quit',
    ],
  }
  return hints[focus].filter(Boolean).join(' · ')
}

/** They float at the top right of `area`. */
export function toastPanels(toasts: readonly Toast[], area: Rectangle, playground: Playground): Panel[] {
  const width = Math.min(TOAST_COLUMNS, area.columns - 2)
  const columns = width - 2 * INSET.x
  let y = area.y + 1
  return toasts
    .filter(({ isOnBar }) => !isOnBar)
    .map((toast, at) => {
      const lines = linesOf(text({ maxLines: TOAST_ROWS }, toast.text), columns, playground)
      const border = { color: 'magenta', title: lineOf(oneLine(dim(toast.plugin)), columns - 2, playground) }
      const rows = lines.length + 2 * INSET.y
      y += rows
      return {
        id: `toast-${at}`,
        x: area.x + area.columns - width - 1,
        y: y - rows,
        columns: width,
        rows,
        lines,
        border,
      }
    })
    .filter(({ y, rows }, at) => at === 0 || y + rows <= area.y + area.rows)
}
