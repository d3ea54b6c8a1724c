import type { KeyPress } from '../../events/types/records.ts'
import type { PointerAct, Shape } from '../client/region.ts'
import type { Target } from '../controls.ts'
import type {
  Arrangement,
  KeyOutcome,
  Layout,
  Picture,
  SiteChange,
  SiteRequest,
  WindowState,
} from '../live/protocol.ts'

export type { Surface, Viewport } from '../../events/types/records.ts'
export type { ClientPicture, KeyOutcome, Layout, Pane, Picture, PlacedRow } from '../live/protocol.ts'
export type { Component } from '../tree/components.ts'
export type { UiElement, UiNode } from '../tree/element.ts'
export type { ElementQuery, FoundElement } from '../tree/query.ts'

/** Set when a hook, or the surface, would not make a move. */
export interface Move {
  readonly deny?: string
}

/** One mounted site. It is always its latest picture, and each act resolves once that has caught up with it. */
export interface View extends Picture {
  /** Returns a function that removes the listener. */
  onChange(listener: () => void): () => void
  update(change: SiteChange): Promise<void>
  unmount(): Promise<void>

  /** Presses a Button, or with `link` a link of a Markdown. Rejects if the handler throws. */
  press(target: Target & { readonly link?: { readonly href: string } }): Promise<void>
  /** `text` is the whole of the field. The default kind is `submit`. */
  input(target: Target & { readonly text: string; readonly kind?: 'change' | 'submit' }): Promise<void>
  select(target: Target & { readonly value: string }): Promise<void>
  /** Moves the focus ring onto a control or a `Client`, or off them all. */
  focus(target?: Target): Promise<Move>

  /** Says what the last paint measured. */
  setLayout(layout: Layout): Promise<void>
  /** Moves the window by a number of rows. */
  scroll(by: number, pointer?: { readonly column: number; readonly row: number }): Promise<Move>

  /** Hands a `Client` a pointer event, in the cells of its region. */
  point(client: Target, event: PointerAct): Promise<void>
  /** Tells a `Client` the size of its region, and what it floats over. */
  setRegion(
    client: Target,
    region: { readonly columns: number; readonly rows: number; readonly beneath?: readonly Shape[] },
  ): Promise<void>
  setWindow(state: WindowState): Promise<void>
}

/** A session's surface. The host paints, and hookchain does all the rest. */
export interface Ui extends Arrangement {
  /** Hears each change of the panes, the placed rows or the keyboard. Returns a function that removes the listener. */
  onChange(listener: () => void): () => void
  /** Asks the mods to draw a component, and keeps the drawing up to date. */
  mount(site: SiteRequest): Promise<View>
  showPane(id: string): Promise<void>
  /** Closes a pane as the person does. Resolves to false if a hook keeps it open. */
  closePane(id: string): Promise<boolean>
  /** Gives the keyboard to a pane or the band, by its `requestId`, or back to the prompt. */
  giveKeyboard(requestId?: string): Promise<void>
  /** Offers a key to the mods before the host acts on it. `action` is what the key usually means. */
  key(press: KeyPress & { readonly action?: string }): Promise<KeyOutcome>
}
