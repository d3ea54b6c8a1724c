import type { Picture } from '../live/protocol.ts'
import type { UiElement } from '../tree/element.ts'
import type { Rectangle } from './canvas.ts'
import type { Part, Row } from './cells.ts'

/** What a person has done to an Input or a Select that its mod has not drawn. */
export interface Draft {
  /** What is typed, or the value that is picked. */
  readonly text: string
  /** An index into the text, or of the option that the arrows are on. */
  readonly cursor: number
}

export interface RenderOptions extends Partial<Pick<Picture, 'clients' | 'focused'>> {
  /** The width to lay out in. No line is wider. */
  readonly columns: number
  /** Bits of color, as `getColorDepth` of a terminal's stream gives them: 1, 4, 8 or 24. Default: 24. */
  readonly colorDepth?: number | undefined
  /** The host's own drawing for an `engine` node. Default: nothing. */
  readonly engine?: ((ref: number) => UiElement) | undefined
  readonly draftOf?: ((control: UiElement) => Draft | undefined) | undefined
  /** The `hovers` of the areas under the pointer. */
  readonly hovered?: ReadonlySet<string> | undefined
}

/** Where an element that has a key or a `hover`, or a part of one, was drawn. */
export interface Area extends Rectangle, Part {
  readonly element: UiElement
  /** What lights up while the pointer is over it. */
  readonly hovers: readonly string[]
}

export interface Rendering {
  /** Text, and escape sequences for its color and weight alone. */
  readonly lines: readonly string[]
  /** In the order of painting, so the last that holds a point is on top. */
  readonly areas: readonly Area[]
  /** The Box that scrolls while the rest stays put. */
  readonly scroller: Rectangle | undefined
}

/** What an element without children shows, given the columns that it has. */
export type Leaf = (columns: number) => readonly Row[]
