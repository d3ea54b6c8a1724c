import type { Span } from 'oxc-parser'

export interface Edit extends Span {
  readonly text: string
}

/** Spaces in place of a span, with its line breaks kept. */
export function blank(text: string, { start, end }: Span): Edit {
  return { start, end, text: text.slice(start, end).replace(/./g, ' ') }
}

/** An edit inside another is dropped. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  let result = ''
  let done = 0
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    if (edit.start < done) continue
    result += text.slice(done, edit.start) + edit.text
    done = edit.end
  }
  return result + text.slice(done)
}
