import type { Fields } from '../../events/data.ts'
import { nameOf, ownerOf, type UiElement, type UiNode } from '../tree/element.ts'
import { figureOf } from '../tree/progress.ts'
import { type Cell, type Row, toCells, wrap } from './cells.ts'
import { codeLeaf } from './code.ts'
import { buttonCells, inputLeaf, selectLeaf } from './controls.ts'
import { markdownLeaf } from './markdown.ts'
import { rasterRows } from './raster.ts'
import { ACCENT, DIM, restyle, type Style } from './style.ts'
import { linkCells, textLeaf } from './text.ts'
import type { Leaf, RenderOptions } from './types.ts'

/** An element reduced to what layout knows: a flex box, around either more blocks or rows of cells. */
export interface Block {
  readonly element: UiElement
  /** The props of a Box. */
  readonly props: Fields
  readonly hovers: readonly string[]
  readonly content: readonly Block[] | Leaf
}

/** What an element takes from those around it. */
interface Surroundings {
  readonly options: RenderOptions
  /** The pointer is over the nearest Box that has a key. */
  readonly isLit?: boolean
  /** Inside a Box that would scroll sideways, where lines are cut. */
  readonly isCut?: boolean
  /** For the strings of a card. */
  readonly style?: Style
}

/** None for what is hidden. */
export function blocksOf(node: UiNode, around: Surroundings): Block[] {
  const element =
    typeof node === 'string' ? { type: 'Text', props: { ...around.style }, children: [node] } : node
  if (element.type === 'engine') {
    const own = around.options.engine?.(element.ref ?? 0)
    return own ? blocksOf(own, around) : []
  }
  const hovers = hoversOf(element)
  const isArea = element.type === 'Box' && element.props?.key !== undefined
  const within = isArea ? { ...around, isLit: isHovered(element, around) } : around
  const props = litProps(element, within)
  return props.display === 'none' ? [] : [{ element, hovers, ...shapeOf(element, props, within) }]
}

function shapeOf(element: UiElement, props: Fields, around: Surroundings): Pick<Block, 'props' | 'content'> {
  const { options } = around
  const leaf = (content: Leaf, box: Fields = {}): Pick<Block, 'props' | 'content'> => ({
    props: box,
    content,
  })
  switch (element.type) {
    case 'Box': {
      const isCut = props.overflowX === 'scroll' || (around.isCut && props.width === undefined)
      return { props, content: childrenOf(element, { ...around, isCut }) }
    }
    case 'Text':
    case 'Link':
      return leaf(textLeaf(inline(element, {}, around), around.isCut ? { wrap: 'end', ...props } : props))
    case 'Button':
      return button(element, props, around)
    case 'Input':
      return leaf(inputLeaf(props, options.draftOf?.(element), hasFocus(element, options)))
    case 'Select':
      return leaf(selectLeaf(props, options.draftOf?.(element), hasFocus(element, options)))
    case 'Code':
      return leaf(codeLeaf(props))
    case 'Markdown':
      return leaf(markdownLeaf(String(props.text), restyle({}, props)))
    case 'Progress':
      return leaf(textLeaf([...toCells(`${props.label} `), ...toCells(figureOf(props), DIM)], {}))
    case 'Raster':
      return leaf(() => rasterRows(props), { width: props.columns, height: props.rows, flexShrink: 0 })
    case 'Client':
      return client(element, props, around)
    default:
      return leaf(undrawn(`${nameOf(element)} is not drawn here${props.alt ? `: ${props.alt}` : '.'}`))
  }
}

function childrenOf({ children = [] }: UiElement, around: Surroundings): Block[] {
  return children.flatMap(child => blocksOf(child, around))
}

function inline(node: UiNode, inherited: Style, around: Surroundings): Cell[] {
  if (typeof node === 'string') return toCells(node, inherited)
  const style = restyle(inherited, litProps(node, around))
  const cells = (node.children ?? []).flatMap(child => inline(child, style, around))
  if (node.type !== 'Link') return cells
  const { href, label = '' } = node.props ?? {}
  return linkCells(cells.length > 0 ? cells : toCells(String(label), style), String(href), style)
}

function button(element: UiElement, props: Fields, around: Surroundings): Pick<Block, 'props' | 'content'> {
  const { children = [] } = element
  const isActive = hasFocus(element, around.options) || isHovered(element, around)
  const style = { ...restyle({}, props), ...(isActive && { dimColor: false }) }
  if (children.every(child => typeof child === 'string' || child.type === 'Text')) {
    const label = (own: Style): Row =>
      (children.length > 0 ? children : [String(props.label)]).flatMap(child => inline(child, own, around))
    return {
      props: { alignSelf: 'flex-start', flexShrink: 0, maxWidth: '100%' },
      content: textLeaf(buttonCells(props, label, style, isActive), {}),
    }
  }
  const bar = {
    type: 'Box',
    props: { width: 1, flexShrink: 0, ...(isActive && { backgroundColor: ACCENT.color }) },
  }
  const card = { type: 'Box', props: { flexDirection: 'column', flexGrow: 1 }, children }
  return { props: {}, content: [bar, card].flatMap(part => blocksOf(part, { ...around, style })) }
}

function client(element: UiElement, props: Fields, around: Surroundings): Pick<Block, 'props' | 'content'> {
  const { width, height, flexGrow, key } = props
  const { tree, fault } =
    around.options.clients?.find(one => one.key === key && one.plugin === ownerOf(element)) ?? {}
  const box = { width, height, flexGrow, flexDirection: 'column', overflow: 'hidden' }
  if (fault !== undefined) return { props: box, content: undrawn(`${nameOf(element)} failed: ${fault}`) }
  return { props: box, content: tree ? blocksOf(tree, around) : [] }
}

function undrawn(message: string): Leaf {
  return columns => wrap(toCells(`[${message}]`, { color: 'warning' }), columns)
}

function hasFocus(element: UiElement, { focused }: RenderOptions): boolean {
  return focused !== undefined && focused.key === element.props?.key && focused.plugin === ownerOf(element)
}

function hoversOf(element: UiElement): string[] {
  const isKeyed = element.props?.key !== undefined
  return [...(isKeyed ? [nameOf(element)] : []), ...(element.hover?.scope ? [groupOf(element)] : [])]
}

function groupOf({ group, hover }: UiElement): string {
  return `${group?.plugin} ${hover?.scope}`
}

function isHovered(element: UiElement, { options }: Surroundings): boolean {
  return options.hovered?.has(nameOf(element)) ?? false
}

/** An element's props, with its `hover` on top while that applies. */
function litProps(element: UiElement, { isLit, options }: Surroundings): Fields {
  const { props = {}, hover } = element
  const applies = hover?.scope ? options.hovered?.has(groupOf(element)) : isLit
  return applies ? { ...props, ...hover } : props
}
