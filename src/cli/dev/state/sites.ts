import type { Ui } from '../../../ui/host/types.ts'
import type { Playground } from '../playground.ts'
import { Site, type Wish } from './site.ts'

/** The sites on screen. One is mounted when a frame first asks for it, and unmounted when a frame does not. */
export class Sites {
  hovered: ReadonlySet<string> = new Set()
  readonly #playground: Playground
  readonly #sites = new Map<string, Site>()
  readonly #used = new Set<string>()
  /** What the sites were mounted on. */
  #ui: Ui | undefined

  constructor(playground: Playground) {
    this.#playground = playground
  }

  get all(): Site[] {
    return [...this.#sites.values()]
  }

  get withKeyboard(): Site | undefined {
    return this.all.find(({ requestId }) => requestId === this.#ui?.keyboard)
  }

  paint(wish: Wish): Site {
    const { runner, size, colorDepth, changed } = this.#playground
    const ui = runner.session?.ui
    if (ui !== this.#ui) this.#sites.clear()
    this.#ui = ui
    const { component, requestId = component } = wish
    const isDrawn = component === 'Pane' || runner.isHooked('ui.render', component)
    const id = `${component} ${requestId} ${isDrawn}`
    const viewport = { ...size, isFullscreen: true }
    let site = this.#sites.get(id)
    if (!site) {
      site = new Site(component, requestId, changed)
      this.#sites.set(id, site)
      if (ui && isDrawn) site.mount(ui, wish, viewport).catch(error => this.#onMountFailed(ui, wish, error))
    }
    this.#used.add(id)
    site.paint(wish, { viewport, colorDepth, hovered: this.hovered, keyboard: ui?.keyboard })
    return site
  }

  /** Ends a frame. */
  sweep(): void {
    for (const [id, site] of this.#sites) {
      if (this.#used.has(id)) continue
      site.close()
      this.#sites.delete(id)
    }
    this.#used.clear()
  }

  hover(hovers: readonly string[]): void {
    if (hovers.join() === [...this.hovered].join()) return
    this.hovered = new Set(hovers)
    this.#playground.changed()
  }

  #onMountFailed(ui: Ui, { component, requestId }: Wish, error: unknown): void {
    const hasClosed = component === 'Pane' && !ui.panes.some(({ id }) => id === requestId)
    if (ui === this.#playground.runner.session?.ui && !hasClosed)
      void this.#playground.attempt(Promise.reject(error))
  }
}
