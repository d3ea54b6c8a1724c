import Yoga, { Align, Edge, FlexDirection, Gutter, Justify, type Node, PositionType, Wrap } from 'yoga-layout'
import type { Fields } from '../../events/data.ts'
import { hasBorder } from './borders.ts'

const DIRECTIONS: Fields = {
  column: FlexDirection.Column,
  'column-reverse': FlexDirection.ColumnReverse,
  'row-reverse': FlexDirection.RowReverse,
}
const WRAPS: Fields = { wrap: Wrap.Wrap, 'wrap-reverse': Wrap.WrapReverse }
const ALIGNMENTS: Fields = { 'flex-start': Align.FlexStart, center: Align.Center, 'flex-end': Align.FlexEnd }
const JUSTIFICATIONS: Fields = {
  center: Justify.Center,
  'flex-end': Justify.FlexEnd,
  'space-between': Justify.SpaceBetween,
  'space-around': Justify.SpaceAround,
  'space-evenly': Justify.SpaceEvenly,
}

/** The cells of each named step of spacing. */
const ACROSS: Fields = { xs: 1, sm: 1, md: 2, lg: 3, xl: 4 }
const DOWN: Fields = { xs: 0, sm: 0, md: 1, lg: 1, xl: 2 }

const SIDES = [
  { side: 'Top', edge: Edge.Top, axis: 'Y', steps: DOWN },
  { side: 'Bottom', edge: Edge.Bottom, axis: 'Y', steps: DOWN },
  { side: 'Left', edge: Edge.Left, axis: 'X', steps: ACROSS },
  { side: 'Right', edge: Edge.Right, axis: 'X', steps: ACROSS },
]

/** Yoga rounds text outwards, which closes the gaps between texts, so the painter rounds instead. */
const UNROUNDED = Yoga.Config.create()
UNROUNDED.setPointScaleFactor(0)

type Size = number | `${number}%` | undefined

/** A node of the layout for the props of a Box. Its owner frees it. */
export function flexNode(props: Fields): Node {
  const node = Yoga.Node.create(UNROUNDED)
  node.setFlexDirection(lookUp(DIRECTIONS, props.flexDirection, FlexDirection.Row))
  node.setFlexWrap(lookUp(WRAPS, props.flexWrap, Wrap.NoWrap))
  node.setAlignItems(lookUp(ALIGNMENTS, props.alignItems, Align.Stretch))
  node.setAlignSelf(lookUp(ALIGNMENTS, props.alignSelf, Align.Auto))
  node.setJustifyContent(lookUp(JUSTIFICATIONS, props.justifyContent, Justify.FlexStart))
  node.setFlexGrow(Number(props.flexGrow ?? 0))
  node.setFlexShrink(Number(props.flexShrink ?? 1))
  if (props.width !== undefined) node.setWidth(props.width as Size)
  if (props.height !== undefined) node.setHeight(props.height as Size)
  if (props.minWidth !== undefined) node.setMinWidth(props.minWidth as Size)
  if (props.maxWidth !== undefined) node.setMaxWidth(props.maxWidth as Size)
  if (props.minHeight !== undefined) node.setMinHeight(props.minHeight as Size)
  if (hasBorder(props.borderStyle)) node.setBorder(Edge.All, 1)
  if (props.position === 'absolute') node.setPositionType(PositionType.Absolute)
  setSpacing(node, props)
  return node
}

function setSpacing(node: Node, props: Fields): void {
  const across = props.columnGap ?? props.gap
  const down = props.rowGap ?? props.gap
  if (across) node.setGap(Gutter.Column, cellsOf(across, ACROSS))
  if (down) node.setGap(Gutter.Row, cellsOf(down, DOWN))
  for (const { side, edge, axis, steps } of SIDES) {
    const margin = props[`margin${side}`] ?? props[`margin${axis}`] ?? props.margin
    const padding = props[`padding${side}`] ?? props[`padding${axis}`] ?? props.padding
    const offset = props.position === 'absolute' ? props[side.toLowerCase()] : undefined
    if (margin) node.setMargin(edge, cellsOf(margin, steps))
    if (padding) node.setPadding(edge, cellsOf(padding, steps))
    if (offset !== undefined) node.setPosition(edge, cellsOf(offset, steps))
  }
}

function cellsOf(space: unknown, steps: Fields): number {
  return typeof space === 'number' ? Math.round(space) : lookUp(steps, space, 0)
}

function lookUp<Value>(table: Fields, name: unknown, usual: Value): Value {
  return (table[String(name)] as Value | undefined) ?? usual
}
