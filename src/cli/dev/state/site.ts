import { type Fields, jsonOf } from '../../../events/data.ts'
import type { Ui, View, Viewport } from '../../../ui/host/types.ts'
import { contains } from '../../../ui/terminal/canvas.ts'
import {
  type Area,
  type Draft,
  type Rendering,
  renderTree,
  type Window,
  windowOf,
} from '../../../ui/terminal/index.ts'
import type { Component } from '../../../ui/tree/components.ts'
import { nameOf, ownerOf, targetOf, type UiElement } from '../../../ui/tree/element.ts'
import { ownDrawing } from '../screen/own-drawings.ts'

/** A site that the screen wants in this frame. */
export interface Wish {
  readonly component: Component
  readonly requestId?: string
  readonly props: Fields
  readonly columns: number
  /** The most rows that it may take. Past them it scrolls. */
  readonly rows?: number
  readonly backgroundColor?: string | undefined
}

/** What a site is painted under. */
export interface Conditions {
  readonly viewport: Viewport
  readonly colorDepth: number
  readonly hovered: ReadonlySet<string>
  readonly keyboard: string | undefined
}

const idOf = (element: UiElement): string => `${ownerOf(element)} ${nameOf(element)}`

/** One place where mods draw: its view in the sandbox, its last painting, and what the person has typed in it. */
export class Site {
  /** Absent until it is mounted, and for good where no hook draws. */
  view: View | undefined
  lines: readonly string[] = []
  window: Window = windowOf({ lines: [], areas: [], scroller: undefined }, 0, 0)
  #areas: readonly Area[] = []
  /** Each holds until the mod draws another value than `over`. */
  readonly #drafts = new Map<string, Draft & { readonly over: unknown }>()
  /** The last of each thing that the sandbox was told. */
  readonly #told = new Map<string, string | undefined>()
  #paintedFor: readonly unknown[] = []
  #isClosed = false

  constructor(
    readonly component: Component,
    readonly requestId: string,
    readonly onChange: () => void,
  ) {}

  /** Where the focus ring can rest, in order. */
  get stops(): Area[] {
    return this.#areas.filter(
      ({ element, hovers }) =>
        hovers.length > 0 && (element.client || (element.press && element.type !== 'Markdown')),
    )
  }

  get focused(): Area | undefined {
    const { key, plugin } = this.view?.focused ?? {}
    return this.stops.find(({ element }) => element.props?.key === key && ownerOf(element) === plugin)
  }

  async mount(ui: Ui, { props, rows }: Wish, viewport: Viewport): Promise<void> {
    const { component, requestId } = this
    const scroll = rows !== undefined && { scroll: { offset: 0, bodyRows: rows } }
    this.#told.set('site', jsonOf({ props, viewport }))
    this.view = await ui.mount({ component, requestId, viewport, props: { ...props, ...scroll } })
    if (this.#isClosed) return this.close()
    this.view.onChange(this.onChange)
    this.onChange()
  }

  close(): void {
    this.#isClosed = true
    quietly(this.view?.unmount())
  }

  /** The areas under a point of the window, the topmost last. */
  areasAt(x: number, row: number): Area[] {
    const y = this.window.rows[row]
    return y === undefined ? [] : this.#areas.filter(area => contains(area, { x, y }))
  }

  draftOf(control: UiElement): Draft | undefined {
    const id = idOf(control)
    if (this.#drafts.get(id)?.over !== control.props?.value) this.#drafts.delete(id)
    return this.#drafts.get(id)
  }

  setDraft(control: UiElement, draft: Draft): void {
    this.#drafts.set(idOf(control), { ...draft, over: control.props?.value })
    this.#paintedFor = []
    this.onChange()
  }

  paint(wish: Wish, conditions: Conditions): void {
    const { view } = this
    const { props, columns, rows = Number.POSITIVE_INFINITY, backgroundColor } = wish
    const { viewport, hovered, keyboard } = conditions
    const change = { props, viewport }
    this.#tell('site', change, () => view?.update(change))
    // Each picture brings its own `engineProps`.
    const causes = [view?.engineProps, jsonOf(props), columns, rows, backgroundColor, hovered, keyboard]
    if (causes.every((cause, at) => cause === this.#paintedFor[at])) return
    this.#paintedFor = causes

    const rendering = this.#render(wish, conditions)
    this.#areas = rendering.areas
    this.window = windowOf(rendering, rows, view?.offset ?? 0)
    this.lines = this.window.rows.map(row => rendering.lines[row] ?? '')
    const drawn = new Set(this.stops.map(({ element }) => idOf(element)))
    for (const id of this.#drafts.keys()) if (!drawn.has(id)) this.#drafts.delete(id)
    this.#report(wish)
  }

  #render(
    { props, columns, backgroundColor }: Wish,
    { colorDepth, hovered, keyboard }: Conditions,
  ): Rendering {
    const { view } = this
    const tree = view?.tree ?? { type: 'engine', ref: 0 }
    return renderTree(
      { type: 'Box', props: { flexDirection: 'column', backgroundColor }, children: [tree] },
      {
        columns,
        colorDepth,
        hovered,
        clients: view?.clients,
        focused: keyboard === this.requestId ? view?.focused : undefined,
        draftOf: control => this.draftOf(control),
        engine: ref => ownDrawing(this.component, view?.engineProps[ref] ?? props, view !== undefined),
      },
    )
  }

  /** Tells the sandbox what the painting measured. */
  #report({ rows: height }: Wish): void {
    const { view, window } = this
    if (height !== undefined) this.#tell('layout', window.layout, () => view?.setLayout(window.layout))
    const clients = this.stops.filter(({ element }) => element.client)
    const regions = clients.map(({ element, columns, rows }) => ({
      target: targetOf(element),
      columns,
      rows,
    }))
    this.#tell('regions', regions, () =>
      Promise.all(regions.map(({ target, ...size }) => view?.setRegion(target, size))),
    )
  }

  #tell(topic: string, news: unknown, send: () => Promise<unknown> | undefined): void {
    const json = jsonOf(news)
    if (!this.view || this.#told.get(topic) === json) return
    this.#told.set(topic, json)
    quietly(send())
  }
}

/** These fail only when what they speak of has just gone, or the sandbox has, which is reported by itself. */
function quietly(sent: Promise<unknown> | undefined): void {
  sent?.catch(() => {})
}
