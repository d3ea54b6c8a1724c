import { Future, type Routine, start } from '../../chain/future.ts'
import type { Scope } from '../../chain/hook.ts'
import type { Fields } from '../../events/data.ts'
import type { Surface } from '../../events/types/records.ts'
import { scheduler } from '../../mods/sandbox/scheduler.ts'
import type { World } from '../../mods/sandbox/world.ts'
import { mayDraw } from '../render/audience.ts'
import { Stage } from '../stage.ts'
import { defaultProps } from './defaults.ts'
import { findStop, moveFocus, Rings } from './focus.ts'
import { pressKey } from './keys.ts'
import { Panes } from './panes.ts'
import type { News, SurfaceCommands } from './protocol.ts'
import { View } from './view.ts'
import { betweenFrames, viewCommands } from './view-commands.ts'

const LONGEST_FOCUS_WAIT_MS = 1000

/** The sandbox's half of a host's surface: the sites that the host has mounted, and the panes around them. */
export class LiveSurface {
  readonly stage: Stage
  readonly panes: Panes
  readonly views = new Map<number, View>()
  readonly #rings = new Rings()
  readonly #frameWaits: Future<void>[] = []

  constructor(readonly world: World) {
    this.stage = new Stage(world)
    this.panes = new Panes(world, () => {
      for (const view of this.views.values()) this.#brief(view)
      this.announce({ arrangement: this.panes.arrangement })
    })
  }

  readonly commands: SurfaceCommands = {
    mount: request => start(this.#mount(request)),
    unmount: ({ view }) => this.#unmount(view),
    view: ({ view: id, command, args }) => {
      const view = this.views.get(id)
      if (!view) throw new Error('The site is no longer mounted.')
      return start(betweenFrames(view, () => viewCommands(view)[command](args as never)))
    },
    key: press => {
      const view = this.#withKeyboard
      const work = (): Future => start(pressKey(this.world, view, press))
      return view ? start(betweenFrames(view, work)) : work()
    },
    giveKeyboard: ({ requestId }) => {
      this.panes.giveKeyboard(requestId)
      return start(this.#catchUp())
    },
    showPane: ({ id }) => {
      this.panes.show(id)
      return start(this.#catchUp())
    },
    closePane: ({ id }) => this.panes.close(id),
  }

  announce(news: News): void {
    if (this.world.outside.surface) this.world.outside.announce('ui', news)
  }

  /** The sites that scroll and take the focus, of those in which a plugin may draw. */
  windowsOf(plugin: string): View[] {
    return [...this.views.values()].filter(({ drawing: { site } }) => {
      const isWindow =
        site.component === 'AbovePrompt' || (site.component === 'Pane' && site.plugin === plugin)
      return isWindow && mayDraw(this.world, plugin, site)
    })
  }

  /** `$.ui.focus`. It waits a while for the element, since a pane that was just opened is not yet drawn. */
  *focusFor({ requestId, element }: Fields, scope: Scope, mayWait: boolean): Routine<unknown> {
    const { plugin } = scope.origin
    const target = { plugin, key: String(element) }
    const endsAt = performance.now() + (mayWait ? LONGEST_FOCUS_WAIT_MS : 0)
    for (;;) {
      if (this.panes.keyboard !== requestId) return { deny: `${requestId} does not have the keyboard.` }
      const view = this.windowsOf(plugin).find(({ drawing }) => drawing.site.requestId === requestId)
      if (view?.focused && view.focused.plugin !== plugin)
        return { deny: `An element of ${view.focused.plugin} has the focus.` }
      const isLate = performance.now() >= endsAt
      if (view && (isLate || findStop(view, target)))
        return yield* moveFocus(view, target, { kind: 'plugin', name: plugin }, scope)
      if (isLate) return { deny: `This plugin draws no site ${requestId}.` }
      yield* this.#nextFrame(endsAt - performance.now())
    }
  }

  get #withKeyboard(): View | undefined {
    return [...this.views.values()].find(
      ({ drawing }) =>
        drawing.site.props.isFocused === true && drawing.site.requestId === this.panes.keyboard,
    )
  }

  *#mount({
    view: id,
    component,
    requestId,
    viewport,
    props,
  }: Parameters<SurfaceCommands['mount']>[0]): Routine {
    const surface = this.world.outside.surface as Surface
    const pane = component === 'Pane' ? this.panes.find(requestId) : undefined
    if (component === 'Pane' && !pane) throw new Error(`No pane ${requestId} is open.`)
    const row =
      component === 'Placed' ? this.panes.placed.find(one => one.requestId === requestId) : undefined
    const drawing = this.stage.open({
      surface,
      component,
      requestId,
      ...(viewport && { viewport }),
      ...(pane && { plugin: pane.plugin }),
      props: {
        ...defaultProps(component, viewport),
        ...(row && { id: row.id, plugin: row.plugin }),
        ...props,
      },
    })
    const view: View = new View(
      drawing,
      picture => this.announce({ view: id, picture }),
      () => this.#onFrame(view),
    )
    this.views.set(id, view)
    this.#brief(view)
    yield* view.pacer.run()
  }

  #unmount(id: number): void {
    const view = this.views.get(id)
    if (!view) return
    this.views.delete(id)
    view.pacer.stop()
    this.stage.close(view.drawing)
    const { component, requestId } = view.drawing.site
    if (component === 'AbovePrompt' && this.panes.keyboard === requestId) this.panes.giveKeyboard(undefined)
  }

  /** Tells a view what the panes know about it. */
  #brief(view: View): void {
    const { component, requestId, props } = view.drawing.site
    if (component !== 'Pane' && component !== 'AbovePrompt') return
    const pane = component === 'Pane' ? this.panes.find(requestId) : undefined
    const isFocused = this.panes.keyboard === requestId
    if (isFocused && !props.isFocused) this.#rings.onKeyboardTaken(view)
    view.setProps({ isFocused, ...(pane && { title: pane.title }) })
  }

  #onFrame(view: View): void {
    this.#rings.onFrame(view)
    for (const wait of this.#frameWaits.splice(0)) wait.resolve()
  }

  /** Settles at the next frame of any view, or after `ms`. */
  #nextFrame(ms: number): Future<void> {
    const next = new Future<void>()
    next.onSettled(scheduler.after(ms, () => next.resolve()))
    this.#frameWaits.push(next)
    return next
  }

  *#catchUp(): Routine {
    for (const view of [...this.views.values()]) if (view.drawing.isStale) yield* view.pacer.run()
  }
}
