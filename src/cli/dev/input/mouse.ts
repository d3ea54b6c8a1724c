import { contains } from '../../../ui/terminal/canvas.ts'
import type { Area } from '../../../ui/terminal/index.ts'
import { nameOf, targetOf } from '../../../ui/tree/element.ts'
import type { Playground } from '../playground.ts'
import { insideOf, type Panel, type Scene } from '../screen/scene.ts'
import type { Site } from '../state/site.ts'
import type { Pointer } from '../tty/input.ts'
import { focusOn, leaveSites } from './focus.ts'
import { pick } from './site-keys.ts'

/** What lies under the pointer. */
interface Hit {
  readonly panel: Panel
  /** In the cells of the panel's lines. */
  readonly x: number
  readonly row: number
  readonly site: Site | undefined
  readonly areas: readonly Area[]
  /** The line of the site's rendering. */
  readonly y: number
}

/** A Client that the pointer is in, and where its top left cell is on screen. */
interface Visit {
  readonly site: Site
  readonly area: Area
  readonly x: number
  readonly y: number
}

export class Mouse {
  readonly #playground: Playground
  #visit: Visit | undefined
  /** A Client keeps the pointer from a press until its release. */
  #isHeld = false

  constructor(playground: Playground) {
    this.#playground = playground
  }

  async hear(pointer: Pointer, scene: Scene): Promise<unknown> {
    const hit = hitOf(pointer, scene)
    if (pointer.wheel !== undefined) return hit?.panel.onWheel?.(pointer.wheel)
    this.#playground.sites.hover(hit?.areas.flatMap(({ hovers }) => hovers) ?? [])
    const isClick = pointer.type === 'down' && pointer.button === 'left'
    return Promise.all([this.#tellClients(pointer, hit), isClick && hit && this.#click(hit)])
  }

  #tellClients(pointer: Pointer, hit: Hit | undefined): Promise<unknown> {
    const area = hit?.areas.findLast(({ element }) => element.client)
    const under = hit?.site &&
      area && { site: hit.site, area, x: pointer.x - hit.x + area.x, y: pointer.y - hit.y + area.y }
    const before = this.#visit
    const now = this.#isHeld ? before : under
    // A press may have moved the Client under the pointer, and its release would then be a click there too.
    const isStray = pointer.type === 'up' && !this.#isHeld
    const isSame =
      before && now?.site === before.site && nameOf(now.area.element) === nameOf(before.area.element)
    this.#visit = now
    this.#isHeld = now !== undefined && (pointer.type === 'down' || (this.#isHeld && pointer.type !== 'up'))
    const tell = (visit: Visit | undefined, act: Partial<Pointer> & Pick<Pointer, 'type'>): unknown =>
      visit?.site.view?.point(targetOf(visit.area.element), {
        ...act,
        x: pointer.x - visit.x,
        y: pointer.y - visit.y,
      })
    const crossings = isSame ? [] : [tell(before, { type: 'leave' }), tell(now, { type: 'enter' })]
    // A Client that has just gone cannot be told, and one that throws is reported by itself.
    return Promise.allSettled([...crossings, !isStray && tell(now, pointer)])
  }

  async #click({ panel, x, row, site, areas }: Hit): Promise<unknown> {
    const playground = this.#playground
    if (playground.questions.current && panel.id !== 'question') return
    const area = areas.findLast(
      ({ element, href }) => element.client || (element.press && (href || element.type !== 'Markdown')),
    )
    if (!site || !area) {
      if (['prompt', 'session', 'dispatches'].includes(panel.id) && playground.focus !== panel.id)
        void playground.attempt(leaveSites(playground, panel.id === 'dispatches' ? panel.id : 'prompt'))
      return panel.onClick?.(x, row)
    }
    const { element, href, value } = area
    if (href) return site.view?.press({ ...targetOf(element), link: { href } })
    if (site.component === 'Pane' || site.component === 'AbovePrompt') {
      await playground.runner.session?.ui.giveKeyboard(site.requestId)
      await focusOn(site, area)
    }
    if (value !== undefined) return pick(site, element, value)
    return element.type === 'Button' && site.view?.press(targetOf(element))
  }
}

function hitOf(pointer: Pointer, { panels }: Scene): Hit | undefined {
  const panel = panels.findLast(one => contains(one, pointer))
  if (!panel) return undefined
  const inside = panel.border ? insideOf(panel) : panel
  const x = pointer.x - inside.x
  const row = pointer.y - inside.y
  const shown = contains(inside, pointer) ? panel.sites : []
  const { site, top = 0 } = shown?.find(({ site, top }) => row >= top && row < top + site.lines.length) ?? {}
  return {
    panel,
    x,
    row,
    site,
    areas: site?.areasAt(x, row - top) ?? [],
    y: site?.window.rows[row - top] ?? 0,
  }
}
