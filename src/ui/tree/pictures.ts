import type { Fields } from '../../events/data.ts'
import { UI_LIMITS } from './limits.ts'
import { each, matching, oneOf, propsFlaw, type Rules, required, whole } from './rules.ts'

export const CELL_BYTES = 12
export const DEFAULT_COLOR = 0x1000000
const NOT_ONE_COLUMN =
  /[\p{Cc}\p{Cf}\p{Cs}\p{M}\p{Emoji_Presentation}\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff01-\uff60\uffe0-\uffe6]/u

/** Why a `Raster` cannot paint its cells, as a clause. */
export function rasterFlaw({ columns, rows, cells }: Fields): string | undefined {
  const count = Number(columns) * Number(rows)
  const bytes = Buffer.from(String(cells), 'base64')
  if (bytes.length !== count * CELL_BYTES) {
    return `needs \`cells\` to be the base64 of ${count} cells of ${CELL_BYTES} bytes`
  }
  for (let cell = 0; cell < count; cell++) {
    const at = cell * CELL_BYTES
    const code = bytes.readUInt32LE(at)
    if (code > 0xffff || NOT_ONE_COLUMN.test(String.fromCharCode(code))) {
      return `has U+${code.toString(16).toUpperCase().padStart(4, '0')} in cell ${cell}, which is not one column wide`
    }
    if (Math.max(bytes.readUInt32LE(at + 4), bytes.readUInt32LE(at + 8)) > DEFAULT_COLOR) {
      return `has a color in cell ${cell} that is neither 0xRRGGBB nor 0x01000000`
    }
  }
  return undefined
}

const PNG_SIGNATURE = /^iVBORw0KGg/
const generation = whole(0, Number.MAX_SAFE_INTEGER)
const file = matching(/^(\/|[A-Za-z]:[\\/])\P{Cc}*$/u, 'an absolute path')
const RAW: Rules = {
  format: required(oneOf('rgba', 'rgb')),
  ...each('width height', required(whole(1, 4096))),
  generation,
}

function rulesOf(source: Fields): Rules {
  if ('png' in source) return { png: matching(PNG_SIGNATURE, 'a PNG file in base64') }
  if ('shm' in source)
    return { shm: matching(/^\/[\w.-]{1,254}$/, 'the name of a shared-memory object'), ...RAW }
  if ('file' in source)
    return source.format === 'png' ? { file, format: oneOf('png'), generation } : { file, ...RAW }
  const rgba = required(matching(/^[A-Za-z0-9+/]*={0,2}$/, 'pixels in base64'))
  return { rgba, ...each('width height', required(whole(1, 2048))) }
}

/** Why an `Image` cannot show its source, as a clause. */
export function imageFlaw(props: Fields): string | undefined {
  const source = props.source as Fields
  const flaw = propsFlaw(source, rulesOf(source))
  if (flaw) return `has a source that ${flaw}`
  const bytes = Buffer.byteLength(String(source.png ?? source.rgba ?? ''), 'base64')
  if (bytes > UI_LIMITS.imageBytes) return `has a source of more than ${UI_LIMITS.imageBytes} bytes`
  const wanted = Number(source.width) * Number(source.height) * 4
  return 'rgba' in source && bytes !== wanted
    ? `has ${bytes} bytes of pixels, where its size takes ${wanted}`
    : undefined
}
