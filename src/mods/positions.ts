import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping'
import type { CompiledFile } from './program.ts'

type Mapped = Pick<CompiledFile, 'mappings'>

/** Both count from 1, as in a stack trace. */
export interface LineAndColumn {
  readonly line: number
  readonly column: number
}

const LEAST_UPPER_BOUND = -1
const FRAME = /^\s+at /
const FRAME_END = /:(\d+):(\d+)(\)?)$/

const decoded = new WeakMap<Mapped, TraceMap>()

/** Where a place in a compiled file is in the author's. The line is 0 for code that the author did not write. */
export function originalPosition(file: Mapped, line: number, column: number): LineAndColumn {
  if (file.mappings === undefined) return { line, column }
  const map =
    decoded.get(file) ?? new TraceMap({ version: 3, sources: [''], names: [], mappings: file.mappings })
  decoded.set(file, map)
  const place = { line, column: Math.max(column - 1, 0) }
  let found = originalPositionFor(map, place)
  if (found.line === null) found = originalPositionFor(map, { ...place, bias: LEAST_UPPER_BOUND })
  return found.line === null ? { line: 0, column: 0 } : { line: found.line, column: found.column + 1 }
}

/** A stack trace with only its frames in `files`, each pointing into the author's source. */
export function mapStack(stack: string, files: readonly CompiledFile[]): string {
  return stack
    .split('\n')
    .flatMap(text => (FRAME.test(text) ? mapFrame(text, files) : text))
    .join('\n')
}

function mapFrame(frame: string, files: readonly CompiledFile[]): string | [] {
  const end = FRAME_END.exec(frame)
  if (!end) return []
  const head = frame.slice(0, end.index)
  const file = files.find(({ path }) => head.endsWith(`(${path}`) || head.endsWith(` ${path}`))
  if (!file) return []
  const { line, column } = originalPosition(file, Number(end[1]), Number(end[2]))
  return line ? `${head}:${line}:${column}${end[3]}` : []
}
