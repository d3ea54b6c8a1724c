import type { Fields } from '../../events/data.ts'
import type { UiNode } from '../tree/element.ts'
import { labelOf } from '../tree/query.ts'
import { flatten } from './children.ts'

export type Constructor = (props?: Fields) => Fields

/** `typeof` a prop, or `true` for a mark that is true or absent. A `!` in front makes it required. */
type Kinds = Readonly<Record<string, string>>

/**
 * The props that an element keeps. Only their kinds are checked here, where the error has the author's
 * line: the rest is judged once the tree is whole.
 */
function keep(type: string, given: Fields, kinds: Kinds): Fields {
  const props: Record<string, unknown> = {}
  for (const name in kinds) {
    const value = given[name]
    const kind = (kinds[name] as string).replace('!', '')
    if (value === undefined && kind === kinds[name]) continue
    if (kind !== 'any' && (kind === 'true' ? value !== true : typeof value !== kind)) {
      throw new Error(
        `<${type}> needs \`${name}\` to be ${kind === 'true' ? 'true or absent' : `of type ${kind}`}.`,
      )
    }
    props[name] = value
  }
  return props
}

function withChildren(element: Fields, children: readonly unknown[]): Fields {
  return Object.freeze(children.length > 0 ? { ...element, children } : element)
}

function styled(type: 'Box' | 'Text', given: Fields = {}): Fields {
  const { children, hover, ref: _ref, ...others } = given
  const isKept = (name: string, value: unknown): boolean =>
    value != null &&
    (name !== 'key' || (type === 'Box' && value !== '' && ['string', 'number'].includes(typeof value)))
  const entries = Object.entries(others)
    .filter(([name, value]) => isKept(name, value))
    .map(([name, value]) => [name, name === 'key' && typeof value === 'number' ? `${value}` : value])
  const element = { type, ...(entries.length > 0 && { props: Object.fromEntries(entries) }) }
  return withChildren(hover == null ? element : { ...element, hover }, flatten(children))
}

function leaf(type: string, given: Fields = {}, kinds: Kinds, extra?: Fields): Fields {
  if (flatten(given.children).length > 0) throw new Error(`<${type}> takes no children.`)
  return Object.freeze({ type, props: keep(type, given, kinds), ...extra })
}

function Button(given: Fields = {}): Fields {
  const children = flatten(given.children) as UiNode[]
  const isLabel = given.label === undefined && children.length === 1 && typeof children[0] === 'string'
  const named = isLabel ? children[0] : given.label
  const label = named ?? (children.length > 0 ? labelOf(children) : undefined)
  const props = keep(
    'Button',
    { ...given, key: given.key ?? named, label },
    {
      key: '!string',
      label: '!string',
      hotkey: 'string',
      action: 'string',
      plain: 'true',
      dimColor: 'boolean',
      variant: 'string',
      role: 'string',
      autoFocus: 'true',
    },
  )
  const { hover, onPress } = given
  return withChildren(
    { type: 'Button', props, ...(hover != null && { hover }), onPress },
    isLabel ? [] : children,
  )
}

function Input(given: Fields = {}): Fields {
  const { onInput, onSubmit } = given
  const texts = { label: 'string', placeholder: 'string', value: 'string', submitLabel: 'string' }
  return leaf(
    'Input',
    given,
    { key: '!string', ...texts, rows: 'number', autoFocus: 'true' },
    { onInput, onSubmit },
  )
}

function Select(given: Fields = {}): Fields {
  if (!Array.isArray(given.options)) throw new Error('<Select> needs `options`, a list of { value, label }.')
  const options = given.options.map(option =>
    keep('Select', option ?? {}, { value: '!string', label: 'string' }),
  )
  const kinds = { key: '!string', options: 'any', label: 'string', value: 'string', autoFocus: 'true' }
  return leaf('Select', { ...given, options }, kinds, { onSelect: given.onSelect })
}

function Markdown(given: Fields = {}): Fields {
  const { onLinkPress } = given
  const kinds = {
    text: '!string',
    key: onLinkPress ? '!string' : 'string',
    dimColor: 'boolean',
    pressableLinks: 'any',
  }
  return leaf('Markdown', given, kinds, onLinkPress ? { onLinkPress } : {})
}

function parent(type: string, given: Fields = {}, kinds: Kinds): Fields {
  return withChildren({ type, props: keep(type, given, kinds) }, flatten(given.children))
}

const GRID = { columns: '!number', rows: '!number' }

/** Every element of every surface. A control carries its handlers until its tree leaves the hook. */
export const ELEMENTS: Readonly<Record<string, Constructor>> = {
  Box: given => styled('Box', given),
  Text: given => styled('Text', given),
  Button,
  Input,
  Select,
  Link: given => parent('Link', given, { href: '!string', label: 'string' }),
  Code: given =>
    leaf('Code', given, {
      source: '!string',
      language: 'any',
      path: 'any',
      startLine: 'any',
      format: 'any',
      wrap: 'any',
    }),
  Markdown,
  Progress: given =>
    leaf('Progress', given, { label: '!string', value: 'any', max: 'any', valueText: 'any', color: 'any' }),
  Client: given =>
    leaf('Client', given, {
      key: '!string',
      module: '!string',
      props: 'any',
      width: 'any',
      height: 'any',
      flexGrow: 'any',
      autoFocus: 'true',
    }),
  Raster: given => leaf('Raster', given, { key: '!string', ...GRID, cells: '!string' }),
  Image: given => leaf('Image', given, { key: 'string', source: '!object', ...GRID, alt: '!string' }),
  Svg: given =>
    leaf('Svg', given, {
      source: '!string',
      alt: '!string',
      width: 'any',
      height: 'any',
      isInteractive: 'any',
    }),
  Shader: given => parent('Shader', given, { module: '!string', values: 'any' }),
}
