import type { KeyPress } from '../../../events/types/records.ts'
import { graphemesOf } from '../../../ui/terminal/cells.ts'
import type { Draft } from '../../../ui/terminal/index.ts'

export const EMPTY: Draft = { text: '', cursor: 0 }

export function draftOf(text: string): Draft {
  return { text, cursor: text.length }
}

/** A key with its modifiers, such as `ctrl+a`. A letter says by its case whether Shift was held. */
export function chordOf({ key, ctrl, meta, shift }: KeyPress): string {
  return `${ctrl ? 'ctrl+' : ''}${meta ? 'meta+' : ''}${shift && key.length > 1 ? 'shift+' : ''}${key}`
}

export function insert({ text, cursor }: Draft, typed: string): Draft {
  const clean = typed.replace(/\r\n?/g, '\n').replace(/[^\P{Cc}\t\n]/gu, '')
  return { text: text.slice(0, cursor) + clean + text.slice(cursor), cursor: cursor + clean.length }
}

/** The cursor a line up or down. Undefined past the first line or the last. */
export function walk({ text, cursor }: Draft, step: 1 | -1): Draft | undefined {
  const lines = text.split('\n')
  const before = text.slice(0, cursor).split('\n')
  const row = before.length - 1 + step
  const line = lines[row]
  if (line === undefined) return undefined
  const head = graphemesOf(line).slice(0, graphemesOf(before.at(-1) ?? '').length)
  return { text, cursor: [...lines.slice(0, row), head.join('')].join('\n').length }
}

/** The field after a key, with the bindings of a shell. Undefined for a key that does not edit. */
export function edit(draft: Draft, press: KeyPress): Draft | undefined {
  const { text, cursor } = draft
  const before = text.slice(0, cursor)
  const after = text.slice(cursor)
  const previous = (): number => cursor - (graphemesOf(before).at(-1)?.length ?? 0)
  const next = (): number => cursor + (graphemesOf(after)[0]?.length ?? 0)
  const previousWord = (): number => before.trimEnd().replace(/\s/g, ' ').lastIndexOf(' ') + 1
  const moveTo = (at: number): Draft => ({ text, cursor: at })
  const cut = (from: number, to: number): Draft => ({
    text: text.slice(0, from) + text.slice(to),
    cursor: from,
  })

  switch (chordOf(press)) {
    case 'left':
    case 'ctrl+b':
      return moveTo(previous())
    case 'right':
    case 'ctrl+f':
      return moveTo(next())
    case 'ctrl+left':
    case 'meta+b':
      return moveTo(previousWord())
    case 'ctrl+right':
    case 'meta+f':
      return moveTo(cursor + (/^\s*\S*/.exec(after)?.[0].length ?? 0))
    case 'home':
    case 'ctrl+a':
      return moveTo(0)
    case 'end':
    case 'ctrl+e':
      return moveTo(text.length)
    case 'backspace':
      return cut(previous(), cursor)
    case 'delete':
      return cut(cursor, next())
    case 'ctrl+w':
    case 'meta+backspace':
      return cut(previousWord(), cursor)
    case 'ctrl+u':
      return cut(0, cursor)
    case 'ctrl+k':
      return cut(cursor, text.length)
    case 'ctrl+j':
    case 'meta+return':
      return insert(draft, '\n')
    case 'space':
      return insert(draft, ' ')
    default:
      return [...press.key].length === 1 && !press.ctrl && !press.meta ? insert(draft, press.key) : undefined
  }
}
