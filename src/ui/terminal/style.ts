import ansi, { foregroundColorNames } from 'ansi-styles'
import type { Fields } from '../../events/data.ts'

/** How a cell looks. The names are those of the props of Text. */
export interface Style {
  readonly color?: string | undefined
  readonly backgroundColor?: string | undefined
  readonly bold?: boolean
  readonly dimColor?: boolean
  readonly italic?: boolean
  readonly underline?: boolean
  readonly inverse?: boolean
  readonly strikethrough?: boolean
}

export const DIM: Style = { dimColor: true }
export const ACCENT: Style = { color: 'suggestion' }

const FLAGS = { bold: 1, dimColor: 2, italic: 3, underline: 4, inverse: 7, strikethrough: 9 } as const
const FLAG_NAMES = Object.keys(FLAGS) as (keyof typeof FLAGS)[]

/** Mostly the terminal's own palette, which suits its background whether that is light or dark. */
const THEME = new Map(
  Object.entries({
    inverseText: 'black',
    inactive: 'gray',
    subtle: 'gray',
    promptBorder: 'gray',
    suggestion: 'cyan',
    remember: 'blueBright',
    permission: 'blueBright',
    ide: 'blue',
    planMode: 'cyan',
    success: 'green',
    error: 'red',
    warning: 'yellow',
    merged: 'magenta',
    autoAccept: 'magenta',
    bashBorder: 'magentaBright',
    claude: '#d9805f',
    userMessageBackground: '#404650',
    diffAdded: '#24583a',
    diffAddedDimmed: '#3a4d40',
    diffAddedWord: '#339a5c',
    diffRemoved: '#6e2a35',
    diffRemovedDimmed: '#573c40',
    diffRemovedWord: '#b04a5c',
  }),
)

const FOREGROUND = 38
/** A background's code is that of the foreground, plus this. */
const TO_BACKGROUND = 10

/** `inherited`, with the styles that `props` set. */
export function restyle(inherited: Style, props: Fields): Style {
  const set = ['color', 'backgroundColor', ...FLAG_NAMES].filter(name => name in props)
  const weight = props.weight && { bold: props.weight === 'semibold' || props.weight === 'bold' }
  return { ...inherited, ...Object.fromEntries(set.map(name => [name, props[name]])), ...(weight as Style) }
}

/** The parameters of a style's escape sequence. They are numbers that we computed, never a mod's text. */
export function codesOf(style: Style, colorDepth: number): number[] {
  const flags = FLAG_NAMES.filter(name => style[name]).map(name => FLAGS[name])
  if (colorDepth === 1) return flags
  return [
    ...flags,
    ...colorCodes(style.color, 0, colorDepth),
    ...colorCodes(style.backgroundColor, TO_BACKGROUND, colorDepth),
  ]
}

/** None for a color that is unknown, which leaves the terminal's own. */
function colorCodes(given: string | undefined, shift: number, depth: number): number[] {
  if (given === undefined) return []
  const color = THEME.get(given) ?? given
  const name = foregroundColorNames.find(known => known === color)
  if (name) return [Number(ansi[name].open.slice(2, -1)) + shift]

  const rgb = rgbOf(color)
  if (rgb && depth === 24) return [FOREGROUND + shift, 2, ...rgb]
  const index = rgb ? ansi.rgbToAnsi256(...rgb) : Number(/^ansi256\( *(\d{1,3}) *\)$/.exec(color)?.[1])
  if (!(index < 256)) return []
  return depth >= 8 ? [FOREGROUND + shift, 5, index] : [ansi.ansi256ToAnsi(index) + shift]
}

function rgbOf(color: string): [number, number, number] | undefined {
  if (/^#(?:[\da-f]{3}){1,2}$/i.test(color)) return ansi.hexToRgb(color)
  const parts = /^rgb\( *(\d+) *, *(\d+) *, *(\d+) *\)$/.exec(color)
  const channel = (at: number): number => Math.min(255, Number(parts?.[at]))
  return parts ? [channel(1), channel(2), channel(3)] : undefined
}
