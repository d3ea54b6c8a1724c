import type { Fields } from '../../events/data.ts'
import type { KeyPress, Viewport } from '../../events/types/records.ts'
import type { PointerAct, Region } from '../client/region.ts'
import type { Act, Target } from '../controls.ts'
import type { Component } from '../tree/components.ts'
import type { UiElement } from '../tree/element.ts'

/** A pane that a mod has opened. The last six fields are its wishes, for the host to grant or not. */
export interface Pane {
  /** Also the `requestId` under which to mount it. */
  readonly id: string
  readonly plugin: string
  readonly title: string
  /** One pane is shown, and the others are tabs behind it. */
  readonly isShown: boolean
  readonly rows?: number
  readonly columns?: number
  readonly placement?: 'widget' | 'full'
  readonly backgroundColor?: string
  readonly closeOnEscape?: true
  readonly holdToasts?: true
}

/** A row that a mod has placed at the end of the transcript. Mount `Placed` under its `requestId`. */
export interface PlacedRow {
  readonly id: string
  readonly plugin: string
  readonly requestId: string
}

/** What the mods have asked to have on show. */
export interface Arrangement {
  /** In the order in which they were opened. */
  readonly panes: readonly Pane[]
  readonly placed: readonly PlacedRow[]
  /** The `requestId` of the site that has the keyboard. Otherwise the prompt has it. */
  readonly keyboard: string | undefined
}

export interface ClientPicture {
  readonly plugin: string
  readonly key: string
  /** Absent once it has failed. */
  readonly tree: UiElement | undefined
  readonly fault: string | undefined
}

/** All that a host needs to paint one site. */
export interface Picture {
  readonly tree: UiElement
  /** The props with which to draw the host's own component for each `engine` node, by its `ref`. */
  readonly engineProps: readonly Fields[]
  /** What each `Client` element of the tree holds. */
  readonly clients: readonly ClientPicture[]
  /** The element that has the focus ring. */
  readonly focused: { readonly plugin: string; readonly key: string } | undefined
  /** The first row to show. */
  readonly offset: number
}

/** What a host measured when it painted a site, in rows. Scrolling needs it. */
export interface Layout {
  readonly bodyRows: number
  readonly contentRows: number
  /** Where the elements that have a key lie, for `$.ui.scroll`. */
  readonly elements?: readonly { readonly key: string; readonly top: number; readonly rows: number }[]
}

export interface SiteChange {
  /** They are merged into those that it has. */
  readonly props?: Fields | undefined
  readonly viewport?: Viewport | undefined
}

export interface SiteRequest extends SiteChange {
  readonly component: Component
  /** Which instance of the component. Default: the component's name. */
  readonly requestId?: string | undefined
}

export interface KeyOutcome {
  /** A hook, a `Client` or a Button's hotkey used it, so the host should not. */
  readonly isTaken: boolean
  /** What the host should do in place of the key's usual meaning, as the hooks left it. */
  readonly action?: string | undefined
}

export type WindowState = Partial<Pick<Region, 'isWindowFocused' | 'isMotionReduced'>>

/** What a host can ask of one mounted site. */
export interface ViewCommands {
  update(change: SiteChange): unknown
  act(act: Act): unknown
  focus(args: { readonly target: Target | undefined }): unknown
  scroll(args: {
    readonly by: number
    readonly pointer?: { readonly column: number; readonly row: number } | undefined
  }): unknown
  layout(layout: Layout): unknown
  window(state: WindowState): unknown
  pointer(args: { readonly target: Target; readonly event: PointerAct }): unknown
  region(args: { readonly target: Target; readonly region: Partial<Region> }): unknown
}

/** What a host can ask of its surface. Each is the sandbox command `ui.NAME`. */
export interface SurfaceCommands {
  mount(args: SiteRequest & { readonly view: number; readonly requestId: string }): unknown
  unmount(args: { readonly view: number }): unknown
  view(args: { readonly view: number; readonly command: keyof ViewCommands; readonly args: object }): unknown
  key(press: KeyPress & { readonly action?: string | undefined }): unknown
  giveKeyboard(args: { readonly requestId: string | undefined }): unknown
  showPane(args: { readonly id: string }): unknown
  closePane(args: { readonly id: string }): unknown
}

/** What the sandbox announces under the topic `ui`. */
export type News =
  | { readonly view: number; readonly picture: Picture }
  | { readonly arrangement: Arrangement }
  /** The session has a fresh world, in which nothing is mounted. */
  | { readonly isFresh: true }
