/** A shape that a floating `Client` lies over, in the cells of its region. */
export interface Shape {
  readonly x: number
  readonly y: number
  readonly columns: number
  readonly rows: number
  readonly kind: 'interface' | 'conversation'
}

/** What the surface tells a `Client` about the place where it is drawn. */
export interface Region {
  readonly columns: number
  readonly rows: number
  readonly beneath: readonly Shape[]
  readonly isWindowFocused: boolean
  readonly isMotionReduced: boolean
}

export interface PointerAct {
  readonly type: 'down' | 'move' | 'up' | 'enter' | 'leave'
  readonly x: number
  readonly y: number
  readonly fine?: { readonly x: number; readonly y: number }
  readonly button?: 'left' | 'middle' | 'right'
  readonly shift?: true
  readonly alt?: true
  readonly ctrl?: true
}

/** The region as a module sees it, with each shape cut to its edges. */
export function cutToSize(region: Region): Region {
  const beneath = region.beneath.flatMap(shape => {
    const x = Math.max(0, shape.x)
    const y = Math.max(0, shape.y)
    const columns = Math.min(region.columns, shape.x + shape.columns) - x
    const rows = Math.min(region.rows, shape.y + shape.rows) - y
    return columns > 0 && rows > 0 ? [{ x, y, columns, rows, kind: shape.kind }] : []
  })
  return { ...region, beneath }
}
