import type { Rectangle } from '../../../ui/terminal/canvas.ts'
import type { UiElement } from '../../../ui/tree/element.ts'
import { formatFields, formatMs, shorten } from '../../record/brief.ts'
import { formatRecord, TONES } from '../../record/format.ts'
import type { Playground } from '../playground.ts'
import type { Dispatch } from '../state/dispatches.ts'
import { ACCENT, box, dim, fixed, oneLine, text } from './elements.ts'
import { insideOf, lineOf, overflowOf, type Panel, printed } from './scene.ts'

const EVENT_COLUMNS = 18
const INDENT = '  '

/** Most frames show the same rows as the last. */
const drawn = new WeakMap<Dispatch, { columns: number; isSelected: boolean; line: string }>()

/** The open explanation, which reads source files and so is made once. */
let explained: { dispatch: Dispatch; columns: number; lines: readonly string[] } | undefined

/** The open dispatch as `hookchain run` prints it, for a panel that is `width` wide. */
export function explanationOf(width: number, playground: Playground): readonly string[] {
  const { selected: dispatch, isOpen } = playground.dispatches
  if (!dispatch || !isOpen) return []
  const columns = insideOf({ x: 0, y: 0, columns: width, rows: 0 }).columns - INDENT.length
  if (explained?.dispatch !== dispatch || explained.columns !== columns) {
    const lines = printed(paint => formatRecord(dispatch.record, paint), columns, playground)
    explained = { dispatch, columns, lines: lines.map(line => INDENT + line) }
  }
  return explained.lines
}

export function dispatchPanel(area: Rectangle, playground: Playground): Panel {
  const { dispatches } = playground
  const { columns, rows } = insideOf(area)
  const { listed, selected } = dispatches
  const explanation = explanationOf(area.columns, playground)
  const detailRows = Math.min(explanation.length, Math.max(0, rows - 1))
  dispatches.offset = Math.max(0, Math.min(dispatches.offset, explanation.length - detailRows))
  const details = explanation.slice(dispatches.offset, dispatches.offset + detailRows)

  // A selection stays on screen, in the middle if it can, even when the list has dropped it.
  const all =
    selected && !listed.includes(selected)
      ? [...listed, selected].sort((a, b) => a.number - b.number)
      : listed
  const room = rows - detailRows
  const last = Math.max(0, all.length - room)
  const first = selected ? Math.max(0, Math.min(all.indexOf(selected) - (room >> 1), last)) : last
  const shown = all.slice(first, first + room).flatMap(dispatch => {
    const line = lineFor(dispatch, dispatch === selected, columns, playground)
    return [
      { line, dispatch },
      ...(dispatch === selected ? details.map(line => ({ line, dispatch: undefined })) : []),
    ]
  })

  const isActive = playground.focus === 'dispatches'
  const count = `  ${dispatches.count.toLocaleString('en-US')}${dispatches.showsAll ? ' in all' : ''}`
  const hidden = dispatches.isOpen
    ? overflowOf(dispatches.offset, explanation.length - detailRows - dispatches.offset)
    : overflowOf(0, last - first)
  return {
    ...area,
    id: 'dispatches',
    lines: shown.map(({ line }) => line),
    border: {
      color: isActive ? ACCENT : 'gray',
      title: lineOf(oneLine(text({ bold: true }, 'Dispatches'), dim(count)), columns, playground),
      foot: lineOf(dim(hidden), columns, playground),
    },
    onClick(_x, at) {
      const { dispatch } = shown[at] ?? {}
      if (dispatch) dispatches.select(dispatch, dispatch !== selected || !dispatches.isOpen)
    },
    onWheel(by) {
      if (dispatches.isOpen) dispatches.offset += by
      else dispatches.move(by)
    },
  }
}

function lineFor(dispatch: Dispatch, isSelected: boolean, columns: number, playground: Playground): string {
  const known = drawn.get(dispatch)
  if (known?.columns === columns && known.isSelected === isSelected) return known.line
  const line = lineOf(row(dispatch, isSelected), columns, playground)
  drawn.set(dispatch, { columns, isSelected, line })
  return line
}

function row({ record, verdict, times }: Dispatch, isSelected: boolean): UiElement {
  const { event, origin, input, ms } = record
  const [mark, color] = TONES[verdict.tone]
  const isCall = origin.tier !== 'core' && event !== 'ui.render' && event !== 'ui.message'
  const name = isCall ? `$.${event}` : event.replace(/^classic\./, '')
  const remark =
    verdict.tone !== 'good' && text({ color }, shorten(verdict.reason || verdict.title, 200), '  ')
  return box(
    { gap: 1 },
    fixed(text({ color }, mark)),
    box(
      { minWidth: EVENT_COLUMNS, flexShrink: 0 },
      text({ inverse: isSelected, dimColor: isCall && !isSelected }, name),
    ),
    box({ flexGrow: 1, width: 0 }, oneLine(remark, dim(formatFields(input)))),
    fixed(dim(times > 1 && `×${times}  `, formatMs(ms))),
  )
}
