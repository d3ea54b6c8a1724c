// An emulated terminal's screen, as an SVG picture of a window.

const CELL = { width: 8.4, height: 18 }
const MARGIN = { x: 14, top: 40, bottom: 12 }
const BACKGROUND = '#14171f'
const FOREGROUND = '#d9dee9'
const PALETTE = [
  ...['#14171f', '#f2777f', '#8fd18a', '#ecc679', '#6fa8f5', '#c795f0', '#5fcfdc', '#d9dee9'],
  ...['#566079', '#ff949b', '#a9e6a4', '#fadb98', '#93c0ff', '#dab3fa', '#8ae4ee', '#ffffff'],
]

/** Box-drawing characters are drawn, since few fonts make them meet. Each is a path from its cell's middle. */
const [dx, dy] = [CELL.width / 2, CELL.height / 2]
const bend = (across, down) =>
  `m0 ${down * dy}v${-down * (dy - dx)}q0 ${-down * dx} ${across * dx} ${-down * dx}`
const STROKES = {
  '─': `m${-dx} 0h${CELL.width}`,
  '│': `m0 ${-dy}v${CELL.height}`,
  '├': `h${dx}m${-dx} ${-dy}v${CELL.height}`,
  '└': `m0 ${-dy}v${dy}h${dx}`,
  '╭': bend(1, 1),
  '╮': bend(-1, 1),
  '╰': bend(1, -1),
  '╯': bend(-1, -1),
}

const round = number => Number(number.toFixed(1))
const escaped = text => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;')

function colorOf(value, isRgb, usual) {
  return isRgb ? `#${value.toString(16).padStart(6, '0')}` : (PALETTE[value] ?? usual)
}

function lookOf(cell) {
  const colors = [
    colorOf(cell.getFgColor(), cell.isFgRGB(), FOREGROUND),
    colorOf(cell.getBgColor(), cell.isBgRGB(), BACKGROUND),
  ]
  const [color, background] = cell.isInverse() ? colors.reverse() : colors
  const marks = [
    cell.isBold() && ' font-weight="bold"',
    cell.isItalic() && ' font-style="italic"',
    cell.isUnderline() && ' text-decoration="underline"',
    cell.isDim() && ' opacity=".6"',
  ]
  return { color, background, marks: marks.filter(Boolean).join('') }
}

/** Neighbouring cells that look alike and are all strokes, all spaces or all text. */
function runsOf(line) {
  const runs = []
  for (let x = 0; x < line.length; x++) {
    const cell = line.getCell(x)
    const character = cell.getChars() || ' '
    const kind = character in STROKES ? 'stroke' : character === ' ' ? 'space' : 'text'
    const look = lookOf(cell)
    const id = JSON.stringify([kind, look])
    if (runs.at(-1)?.id !== id) runs.push({ id, kind, ...look, cells: [] })
    runs.at(-1).cells.push({ character, left: MARGIN.x + x * CELL.width })
  }
  return runs
}

function draw({ kind, color, background, marks, cells }, top) {
  const size = `width="${round(cells.length * CELL.width)}" height="${CELL.height}"`
  const fill =
    background === BACKGROUND
      ? ''
      : `<rect x="${round(cells[0].left)}" y="${top}" ${size} fill="${background}" shape-rendering="crispEdges"/>`
  if (kind === 'space') return fill
  if (kind === 'stroke') {
    const path = cells
      .map(({ character, left }) => `M${round(left + dx)} ${top + dy}${STROKES[character]}`)
      .join('')
    return `${fill}<path d="${path}" fill="none" stroke="${color}"${marks}/>`
  }
  const lefts = cells.map(({ left }) => round(left)).join(' ')
  const text = escaped(cells.map(({ character }) => character).join(''))
  return `${fill}<text x="${lefts}" y="${top + 14}" fill="${color}"${marks}>${text}</text>`
}

export function screenSvg({ cols, rows, buffer }, title) {
  const width = round(cols * CELL.width + 2 * MARGIN.x)
  const height = rows * CELL.height + MARGIN.top + MARGIN.bottom
  const lines = Array.from({ length: rows }, (_, y) =>
    runsOf(buffer.active.getLine(y))
      .map(run => draw(run, MARGIN.top + y * CELL.height))
      .join(''),
  )
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="'DejaVu Sans Mono', Menlo, Consolas, monospace" font-size="14">
<title>${escaped(title)}</title>
<rect width="${width}" height="${height}" rx="10" fill="${BACKGROUND}"/>
${[1, 3, 2].map((color, at) => `<circle cx="${24 + 20 * at}" cy="20" r="6" fill="${PALETTE[color]}"/>`).join('')}
<text x="${width / 2}" y="24" text-anchor="middle" font-size="13" fill="${PALETTE[8]}">${escaped(title)}</text>
${lines.join('\n')}
</svg>
`
}
