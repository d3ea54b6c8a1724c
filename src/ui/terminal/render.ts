import { MeasureMode, type Node } from 'yoga-layout'
import { column, type UiElement } from '../tree/element.ts'
import { UI_LIMITS } from '../tree/limits.ts'
import { type Block, blocksOf } from './blocks.ts'
import { drawBorder, hasBorder } from './borders.ts'
import { Canvas, overlap, type Rectangle } from './canvas.ts'
import { type Row, widest } from './cells.ts'
import { flexNode } from './flex.ts'
import type { Area, Leaf, Rendering, RenderOptions } from './types.ts'

/** Lays out a tree and paints it, as lines for a terminal. */
export function renderTree(tree: UiElement, options: RenderOptions): Rendering {
  const columns = Math.max(0, Math.floor(options.columns))
  const [root] = blocksOf(column([tree]), { options }) as [Block]
  const node = nodeOf(root)
  try {
    node.calculateLayout(columns, undefined)
    const rows = Math.min(Math.round(node.getComputedHeight()), UI_LIMITS.cells)
    const painter = new Painter(new Canvas(rows))
    const page = { x: 0, y: 0, columns, rows }
    painter.paint(root, node, page, page)
    const { canvas, areas, scroller } = painter
    return { lines: canvas.toLines(options.colorDepth ?? 24), areas, scroller }
  } finally {
    node.freeRecursive()
  }
}

function nodeOf({ props, content }: Block): Node {
  const node = flexNode(props)
  if (typeof content === 'function') {
    node.setMeasureFunc((width, mode) => {
      const rows = content(mode === MeasureMode.Undefined ? UI_LIMITS.cells : columnsOf(width))
      return { width: widest(rows), height: rows.length }
    })
  } else {
    for (const [at, child] of content.entries()) node.insertChild(nodeOf(child), at)
  }
  return node
}

/** The columns in which a leaf is measured. A half goes down, since the leaf's left edge went up. */
function columnsOf(width: number): number {
  return Math.max(1, Math.ceil(width - 0.5))
}

/** Each edge goes to the nearest cell, so boxes that touch still do. */
function snap({ x, y, columns, rows }: Rectangle): Rectangle {
  const corner = { x: Math.round(x), y: Math.round(y) }
  return { ...corner, columns: Math.round(x + columns) - corner.x, rows: Math.round(y + rows) - corner.y }
}

/** Snapping may cost a leaf a column. It takes that back rather than grow a row. */
function rowsOf(leaf: Leaf, box: Rectangle, width: number): readonly Row[] {
  const measured = columnsOf(width)
  const narrowed = box.columns < measured && leaf(Math.max(1, box.columns))
  return narrowed && narrowed.length <= box.rows ? narrowed : leaf(measured)
}

class Painter {
  readonly areas: Area[] = []
  scroller: Rectangle | undefined

  constructor(readonly canvas: Canvas) {}

  paint(block: Block, node: Node, parent: Rectangle, clip: Rectangle): void {
    const { element, props, hovers, content } = block
    const { left, top, width, height } = node.getComputedLayout()
    const exact = { x: parent.x + left, y: parent.y + top, columns: width, rows: height }
    const box = snap(exact)
    if (hovers.length > 0) this.areas.push({ ...box, element, hovers })
    if (props.overflowY === 'scroll') this.scroller = overlap(box, clip)
    const edge = this.#decorate(block, box, clip)
    const inside = {
      x: box.x + edge,
      y: box.y + edge,
      columns: box.columns - 2 * edge,
      rows: box.rows - 2 * edge,
    }
    const within = props.overflow === 'hidden' || props.overflowX === 'scroll' ? overlap(inside, clip) : clip
    if (typeof content === 'function') this.#write(element, rowsOf(content, box, width), box, within)
    else for (const [at, child] of content.entries()) this.paint(child, node.getChild(at), exact, within)
  }

  /** Gives the thickness of the border. */
  #decorate({ props }: Block, box: Rectangle, clip: Rectangle): number {
    const { backgroundColor, borderStyle, borderColor, borderDimColor } = props
    if (typeof backgroundColor === 'string') this.canvas.fill(overlap(box, clip), backgroundColor)
    if (!hasBorder(borderStyle)) return 0
    const style = { color: borderColor as string | undefined, dimColor: borderDimColor === true }
    drawBorder(this.canvas, box, clip, borderStyle, style)
    return 1
  }

  #write(element: UiElement, rows: readonly Row[], box: Rectangle, clip: Rectangle): void {
    for (const [at, row] of rows.entries()) {
      this.canvas.write(box.x, box.y + at, row, clip)
      if (element.press) this.#noteParts(element, row, box.x, box.y + at)
    }
  }

  #noteParts(element: UiElement, row: Row, start: number, y: number): void {
    let x = start
    for (const { part, width } of row) {
      if (part) this.areas.push({ x, y, columns: width, rows: 1, element, hovers: [], ...part })
      x += width
    }
  }
}
