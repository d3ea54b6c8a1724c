import { extname } from 'node:path'
import type { Fields } from '../../events/data.ts'
import { fold, hang, type Row, splitLines, toCells, truncate, widthOf } from './cells.ts'
import { highlight } from './highlight.ts'
import { DIM, type Style } from './style.ts'
import type { Leaf } from './types.ts'

interface Line {
  readonly number?: number | undefined
  readonly sign?: Row
  readonly cells: Row
}

const SIGNS: Readonly<Record<string, Style>> = { '+': { color: 'success' }, '-': { color: 'error' } }

export function codeLeaf({ source, language, path = '', startLine, format, wrap }: Fields): Leaf {
  const text = String(source).replace(/\n$/, '').replaceAll('\t', '  ')
  const lines =
    format === 'diff'
      ? diffLines(text)
      : splitLines(highlight(text, String(language ?? extname(String(path)).slice(1)))).map(
          (cells, at): Line => ({
            number: typeof startLine === 'number' ? startLine + at : undefined,
            cells,
          }),
        )
  const digits = lines.reduce((most, { number = '' }) => Math.max(most, String(number).length), 0)
  return columns =>
    lines.flatMap(({ number = '', sign = [], cells }) => {
      const gutter = [...(digits ? toCells(`${String(number).padStart(digits)} `, DIM) : []), ...sign]
      const room = columns - widthOf(gutter)
      return hang(wrap === 'truncate-end' ? [truncate(cells, room)] : fold(cells, room), gutter)
    })
}

function diffLines(source: string): Line[] {
  const lines: Line[] = []
  const left = { before: 0, after: 0 }
  const next = { before: 0, after: 0 }
  for (const line of source.split('\n')) {
    const head = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/.exec(line)
    if (head) {
      Object.assign(next, { before: Number(head[1]), after: Number(head[3]) })
      Object.assign(left, { before: Number(head[2] ?? 1), after: Number(head[4] ?? 1) })
      if (lines.length > 0) lines.push({ cells: toCells('⋮', DIM) })
    } else if (left.before + left.after > 0 && !line.startsWith('\\')) {
      const sign = line[0] ?? ' '
      const number = sign === '-' ? next.before : next.after
      lines.push({
        number,
        sign: toCells(`${sign} `, SIGNS[sign]),
        cells: toCells(line.slice(1), SIGNS[sign]),
      })
      for (const side of ['before', 'after'] as const) {
        if (sign === (side === 'before' ? '+' : '-')) continue
        next[side]++
        left[side]--
      }
    }
  }
  return lines
}
