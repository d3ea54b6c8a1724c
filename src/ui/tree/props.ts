import { isFields } from '../../events/data.ts'
import { UI_LIMITS } from './limits.ts'
import {
  between,
  each,
  either,
  flag,
  isPlainText,
  matching,
  number,
  oneOf,
  propsFlaw,
  type Rule,
  type Rules,
  required,
  string,
  text,
  whole,
} from './rules.ts'

const { cells } = UI_LIMITS

const color = matching(/^[\w#(),.% -]{1,64}$/, 'a theme key, a color name or a hex color')
const offset = between(-cells, cells)
const space = either(offset, oneOf('xs', 'sm', 'md', 'lg', 'xl'))
const size = either(between(0, cells), matching(/^\d{1,3}%$/, 'a whole percentage'))
const yes = oneOf(true)
const key = required(matching(/./s, 'a string that is not empty'))
const scope = matching(/^\P{Cc}{1,64}$/u, '1 to 64 characters')
const words: Rule = {
  test: value => isPlainText(value) && value.trim() !== '',
  wanted: 'text that is not blank',
}

function atMost(length: number): Rule {
  return {
    test: value => typeof value === 'string' && value.length <= length,
    wanted: `a string of at most ${length} characters`,
  }
}

const OPTION: Rules = { value: required(text), label: text }

const options: Rule = {
  test: list =>
    Array.isArray(list) &&
    whole(1, UI_LIMITS.options).test(list.length) &&
    list.every(option => isFields(option) && !propsFlaw(option, OPTION)) &&
    new Set(list.map(option => option.value)).size === list.length,
  wanted: `1 to ${UI_LIMITS.options} entries of { value, label }, each with its own value`,
}

const links: Rule = {
  test: list =>
    Array.isArray(list) && list.length <= 256 && list.every(atMost(UI_LIMITS.hrefCharacters).test),
  wanted: 'a list of at most 256 addresses',
}

function isJson(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object') return Number.isFinite(value) || ['string', 'boolean'].includes(typeof value)
  if (value === null) return true
  const inner = Array.isArray(value) ? [...value] : Object.values(value)
  return depth < UI_LIMITS.depth && inner.every(one => isJson(one, depth + 1))
}

/** What crosses between a `Client` and its plugin. */
export const payload: Rule = {
  test: value => isJson(value) && JSON.stringify(value).length <= UI_LIMITS.characters,
  wanted: `JSON of at most ${UI_LIMITS.characters} characters and ${UI_LIMITS.depth} levels, with no undefined or NaN`,
}

const record: Rule = { test: isFields, wanted: 'an object' }

const TEXT_STYLE: Rules = {
  ...each('color backgroundColor', color),
  ...each('dimColor bold italic underline strikethrough inverse', flag),
}

const BOX_STYLE: Rules = {
  // One that is not known draws no border, so `isOn && 'round'` works.
  borderStyle: either(string, either(flag, number)),
  borderDimColor: flag,
  ...each('borderColor backgroundColor', color),
  ...each('top left right bottom', offset),
}

/** The props that each element takes. */
export const PROPS: Readonly<Record<string, Rules>> = {
  Box: {
    ...BOX_STYLE,
    key: string,
    position: oneOf('relative', 'absolute'),
    anchor: oneOf('above'),
    flexDirection: oneOf('row', 'column', 'row-reverse', 'column-reverse'),
    flexWrap: oneOf('nowrap', 'wrap', 'wrap-reverse'),
    alignItems: oneOf('flex-start', 'center', 'flex-end', 'stretch'),
    alignSelf: oneOf('flex-start', 'center', 'flex-end', 'auto'),
    justifyContent: oneOf(
      'flex-start',
      'center',
      'flex-end',
      'space-between',
      'space-around',
      'space-evenly',
    ),
    overflow: oneOf('visible', 'hidden'),
    overflowX: oneOf('visible', 'scroll'),
    overflowY: oneOf('scroll'),
    display: oneOf('flex', 'none'),
    mono: flag,
    blur: between(0, 4),
    ...each('flexGrow flexShrink', offset),
    ...each('width height minWidth minHeight', size),
    ...each('gap columnGap rowGap', space),
    ...each('margin marginX marginY marginTop marginBottom marginLeft marginRight', space),
    ...each('padding paddingX paddingY paddingTop paddingBottom paddingLeft paddingRight', space),
  },
  Text: {
    ...TEXT_STYLE,
    ...each('mono tabular', flag),
    size: oneOf('caption', 'footnote', 'body', 'heading', 'title'),
    weight: oneOf('regular', 'medium', 'semibold', 'bold'),
    dir: oneOf('ltr', 'rtl'),
    wrap: oneOf(
      'wrap',
      'end',
      'middle',
      'truncate',
      'truncate-start',
      'truncate-middle',
      'truncate-end',
      'clip',
    ),
    maxLines: whole(1, cells),
  },
  Button: {
    key,
    label: required(text),
    hotkey: matching(/^[!-@[-~]$/, 'one digit, lowercase letter or punctuation mark'),
    action: matching(/^\w+:[\w:-]+$/, 'a keybinding action, such as "app:cycleDiffBase"'),
    plain: yes,
    dimColor: flag,
    variant: oneOf('primary', 'secondary'),
    role: oneOf('dismiss'),
    autoFocus: yes,
  },
  Input: { key, ...each('label placeholder value submitLabel', text), rows: whole(1, cells), autoFocus: yes },
  Select: { key, options: required(options), label: text, value: text, autoFocus: yes },
  Link: { href: required(atMost(UI_LIMITS.hrefCharacters)), label: words },
  Code: {
    source: required(text),
    language: string,
    path: string,
    startLine: whole(1, Number.MAX_SAFE_INTEGER),
    format: oneOf('source', 'diff'),
    wrap: oneOf('wrap', 'truncate-end'),
  },
  Markdown: { text: required(text), key: string, dimColor: flag, pressableLinks: links },
  Progress: { label: required(words), value: number, max: number, valueText: text, color },
  Client: {
    key,
    module: required(string),
    props: payload,
    width: size,
    height: size,
    flexGrow: offset,
    autoFocus: yes,
  },
  Raster: { key, columns: required(whole(1, 512)), rows: required(whole(1, 256)), cells: required(string) },
  Image: {
    key: string,
    source: required(record),
    ...each('columns rows', required(whole(1, 255))),
    alt: required(text),
  },
  Svg: {
    source: required(atMost(UI_LIMITS.svgCharacters)),
    alt: required(text),
    ...each('width height', between(Number.MIN_VALUE, 4096)),
    isInteractive: flag,
  },
  Shader: { module: required(string), values: record },
  engine: {},
}

/** The props that `hover` may override. */
export const HOVER_PROPS: Readonly<Record<string, Rules>> = {
  Box: { ...BOX_STYLE, scope, display: oneOf('flex') },
  Text: { ...TEXT_STYLE, scope },
  Button: { ...TEXT_STYLE, scope },
}
