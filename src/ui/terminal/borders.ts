import type { Canvas, Rectangle } from './canvas.ts'
import { toCells } from './cells.ts'
import type { Style } from './style.ts'

/** The top row, the two sides and the bottom row. */
const GLYPHS: Readonly<Record<string, string>> = {
  single: '┌─┐││└─┘',
  double: '╔═╗║║╚═╝',
  round: '╭─╮││╰─╯',
  bold: '┏━┓┃┃┗━┛',
  singleDouble: '╓─╖║║╙─╜',
  doubleSingle: '╒═╕││╘═╛',
  classic: '+-+||+-+',
  arrow: '↘↓↙→←↗↑↖',
  dashed: ' ╌ ╎╎ ╌ ',
  quote: '   ▎    ',
}

export function hasBorder(name: unknown): name is string {
  return typeof name === 'string' && Object.hasOwn(GLYPHS, name)
}

export function drawBorder(
  canvas: Canvas,
  box: Rectangle,
  clip: Rectangle,
  name: string,
  style: Style,
): void {
  const [a = '', b = '', c = '', left = '', right = '', d = '', e = '', f = ''] = GLYPHS[name] ?? ''
  const across = Math.max(0, Math.min(box.columns - 2, clip.x + clip.columns - box.x))
  const last = box.y + box.rows - 1
  const sides = [toCells(left, style), toCells(right, style)] as const
  canvas.write(box.x, box.y, toCells(a + b.repeat(across) + c, style), clip)
  for (let y = Math.max(box.y + 1, clip.y); y < Math.min(last, clip.y + clip.rows); y++) {
    canvas.write(box.x, y, sides[0], clip)
    canvas.write(box.x + box.columns - 1, y, sides[1], clip)
  }
  canvas.write(box.x, last, toCells(d + e.repeat(across) + f, style), clip)
}
