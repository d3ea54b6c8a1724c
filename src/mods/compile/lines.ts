import type { LineAndColumn } from '../positions.ts'

const LINE_BREAK = /\r\n|[\n\r\u2028\u2029]/g

/** The offset at which each line starts. */
export function lineStarts(text: string): number[] {
  return [0, ...Array.from(text.matchAll(LINE_BREAK), found => found.index + found[0].length)]
}

export function placeAmong(starts: readonly number[], offset: number): LineAndColumn {
  const index = starts.findLastIndex(start => start <= offset)
  return { line: index + 1, column: offset - (starts[index] ?? 0) + 1 }
}

export function placeIn(text: string, offset: number): LineAndColumn {
  return placeAmong(lineStarts(text), offset)
}
