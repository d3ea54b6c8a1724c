import { emitKeypressEvents, type Interface, type Key } from 'node:readline'
import type { Readable } from 'node:stream'
import type { KeyPress } from '../../../events/types/records.ts'
import type { PointerAct } from '../../../ui/client/region.ts'

/** A pointer's act, in the cells of the screen. With `wheel`, the rows to scroll by. */
export interface Pointer extends PointerAct {
  readonly wheel?: number
}

export type Input =
  | { readonly kind: 'key'; readonly press: KeyPress }
  | { readonly kind: 'paste'; readonly text: string }
  | { readonly kind: 'pointer'; readonly pointer: Pointer }

/** How long Escape waits to see whether it begins a sequence. */
const ESCAPE_MS = 40
const MOUSE_START = '\x1b[<'
const BUTTONS = ['left', 'middle', 'right'] as const
const WHEEL_ROWS = [-3, 3, 0, 0]

/** Node reads the keys. It hands over a mouse report and a paste in pieces, which are joined here. */
export function readInput(stdin: Readable, hear: (input: Input) => void): void {
  let pasted: string | undefined
  let report: string | undefined
  emitKeypressEvents(stdin, { escapeCodeTimeout: ESCAPE_MS } as unknown as Interface)
  stdin.on('keypress', (_text: unknown, key: Key) => {
    const { name, sequence = '' } = key
    if (name === 'paste-start') {
      pasted = ''
    } else if (name === 'paste-end') {
      hear({ kind: 'paste', text: pasted ?? '' })
      pasted = undefined
    } else if (pasted !== undefined) {
      pasted += sequence
    } else if (sequence.endsWith(MOUSE_START)) {
      // Escape, pressed just before the mouse moved, arrives as part of the report.
      if (sequence !== MOUSE_START) hear({ kind: 'key', press: { key: 'escape' } })
      report = ''
    } else if (report !== undefined && /^[\d;]$/.test(sequence)) {
      report += sequence
    } else {
      const isReport = report !== undefined && /^m$/i.test(sequence)
      const press = pressOf(key)
      if (isReport) hear({ kind: 'pointer', pointer: pointerOf(report ?? '', sequence === 'm') })
      else if (press) hear({ kind: 'key', press })
      report = undefined
    }
  })
}

function pressOf({ name, sequence = '', ctrl, meta, shift }: Key): KeyPress | undefined {
  if (name === 'escape') return { key: name }
  // Ctrl-J, which stands for a newline.
  if (name === 'enter') return { key: 'j', ctrl: true }
  const isTyped = /^\P{Cc}+$/u.test(sequence) && name !== 'space'
  const key = isTyped ? sequence : name
  if (!key || key === 'undefined') return undefined
  return { key, ...(ctrl && { ctrl }), ...(meta && { meta }), ...(shift && { shift }) }
}

function pointerOf(report: string, isRelease: boolean): Pointer {
  const [code = 0, column = 1, row = 1] = report.split(';').map(Number)
  const at = { x: column - 1, y: row - 1 }
  if (code & 64) return { type: 'move', ...at, wheel: WHEEL_ROWS[code & 3] ?? 0 }
  const button = BUTTONS[code & 3]
  return {
    type: code & 32 ? 'move' : isRelease ? 'up' : 'down',
    ...at,
    ...(button && { button }),
    ...(code & 4 ? { shift: true } : {}),
    ...(code & 8 ? { alt: true } : {}),
    ...(code & 16 ? { ctrl: true } : {}),
  }
}
