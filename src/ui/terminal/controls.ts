import type { Fields } from '../../events/data.ts'
import { fold, hang, type Row, toCells, truncate, widthOf } from './cells.ts'
import { ACCENT, DIM, type Style } from './style.ts'
import type { Draft, Leaf } from './types.ts'

export interface Option {
  readonly value: string
  readonly label?: string
}

const MOST_OPTIONS = 8
const CURSOR: Style = { inverse: true }

export function buttonCells(
  props: Fields,
  label: (style: Style) => Row,
  given: Style,
  isActive: boolean,
): Row {
  const chrome = !props.plain && { bold: true, ...(props.variant === 'primary' && ACCENT) }
  const style = { ...chrome, ...given, ...(isActive && CURSOR) }
  if (!props.plain) return [...toCells('[ ', style), ...label(style), ...toCells(' ]', style)]
  const hotkey = props.hotkey
    ? [...toCells(String(props.hotkey), { ...style, ...ACCENT }), ...toCells(': ', style)]
    : []
  return [...hotkey, ...label(style)]
}

export function inputLeaf(props: Fields, draft: Draft | undefined, isFocused: boolean): Leaf {
  const text = draft?.text ?? String(props.value ?? '')
  const cursor = draft?.cursor ?? text.length
  const label = labelCells(props, isFocused)
  const shown = text ? toCells(text) : toCells(String(props.placeholder ?? ''), DIM)
  const cells = isFocused ? withCursor(shown, toCells(text.slice(0, cursor)).length) : shown
  const hint =
    isFocused && props.submitLabel !== '' ? toCells(` ↵ ${props.submitLabel ?? 'submit'}`, DIM) : []
  return columns => {
    const room = columns - widthOf(label)
    const all = fold(cells, room)
    const height = Number(props.rows) > 1 ? Number(props.rows) : all.length
    const first = Math.max(0, all.findIndex(row => row.some(({ style }) => style === CURSOR)) + 1 - height)
    const rows = Array.from({ length: height }, (_, at) => all[first + at] ?? [])
    const last = [...(rows.at(-1) ?? []), ...hint]
    return hang(widthOf(last) <= room ? rows.with(-1, last) : rows, label)
  }
}

function withCursor(cells: Row, at: number): Row {
  const under = cells[at]
  if (under && under.text !== '\n') return cells.with(at, { ...under, style: CURSOR })
  return cells.toSpliced(at, 0, ...toCells(' ', CURSOR))
}

/** Its value on one row, and while it has the focus, its options beneath. */
export function selectLeaf(props: Fields, draft: Draft | undefined, isFocused: boolean): Leaf {
  const options = props.options as readonly Option[]
  const picked = options.findIndex(({ value }) => value === (draft?.text ?? props.value))
  const cursor = draft?.cursor ?? Math.max(0, picked)
  const nameOf = (option: Option | undefined): string => option?.label ?? option?.value ?? '…'
  const head = [...labelCells(props, isFocused), ...toCells(nameOf(options[picked])), ...toCells(' ▾', DIM)]
  const first = Math.max(0, Math.min(cursor - MOST_OPTIONS / 2, options.length - MOST_OPTIONS))
  const listed = options.map((option, at) =>
    toCells(
      `${at === cursor ? '❯' : ' '} ${nameOf(option)}${at === picked ? ' ✓' : ''}`,
      at === cursor ? ACCENT : {},
      {
        value: option.value,
      },
    ),
  )
  const rows = [head, ...(isFocused ? listed.slice(first, first + MOST_OPTIONS) : [])]
  return columns => rows.map(row => truncate(row, columns))
}

function labelCells({ label }: Fields, isFocused: boolean): Row {
  return label ? toCells(`${label}: `, isFocused ? ACCENT : {}) : []
}
