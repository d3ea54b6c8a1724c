import { readText } from '../../config/files/text.ts'
import type { Position } from '../../events/problem.ts'
import type { Paint } from './paint.ts'
import { plain } from './plain.ts'

const CONTEXT_LINES = 2
const MAX_COLUMNS = 160

/** The blamed line and its neighbours. Empty when there is no such line to read. */
export function codeFrame({ file, line }: Position, paint: Paint): string {
  const lines = line ? readLines(file) : []
  if (line < 1 || line > lines.length) return ''
  const first = Math.max(1, line - CONTEXT_LINES)
  const shown = lines.slice(first - 1, line + CONTEXT_LINES)
  const width = String(first + shown.length - 1).length
  return shown
    .map((source, offset) => {
      const gutter = `${String(first + offset).padStart(width)} |`
      const text = plain(source.length > MAX_COLUMNS ? `${source.slice(0, MAX_COLUMNS)}…` : source)
      const row = `${gutter} ${text}`.trimEnd()
      return first + offset === line ? `${paint('red', '>')} ${row}` : paint('dim', `  ${row}`)
    })
    .join('\n')
}

/** The line alone, without its indentation. Empty when there is no such line to read. */
export function sourceLine({ file, line }: Position): string {
  return (line && readLines(file)[line - 1]?.trim()) || ''
}

function readLines(file: string): string[] {
  try {
    return (
      readText(file)
        ?.replace(/^\ufeff/, '')
        .trimEnd()
        .split(/\r?\n/) ?? []
    )
  } catch {
    return []
  }
}
