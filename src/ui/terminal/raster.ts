import type { Fields } from '../../events/data.ts'
import { CELL_BYTES, DEFAULT_COLOR } from '../tree/pictures.ts'
import { type Row, toCells } from './cells.ts'

/** Each cell is three 32-bit numbers: its character, its color and its background. */
export function rasterRows({ columns, rows, cells }: Fields): Row[] {
  const bytes = Buffer.from(String(cells), 'base64')
  const colorAt = (at: number): string | undefined => {
    const color = bytes.readUInt32LE(at)
    return color === DEFAULT_COLOR ? undefined : `#${color.toString(16).padStart(6, '0')}`
  }
  return Array.from({ length: Number(rows) }, (_, y) =>
    Array.from({ length: Number(columns) }, (_, x) => {
      const at = (y * Number(columns) + x) * CELL_BYTES
      const style = { color: colorAt(at + 4), backgroundColor: colorAt(at + 8) }
      const [cell] = toCells(String.fromCharCode(bytes.readUInt32LE(at)), style)
      return cell?.width === 1 ? cell : { text: ' ', width: 1, style }
    }),
  )
}
