import { Future } from '../../chain/future.ts'
import type { Scope } from '../../chain/hook.ts'
import type { Fields } from '../../events/data.ts'
import type { Sender } from '../../events/types/records.ts'
import { controlsOf, type Target } from '../controls.ts'
import type { View } from './view.ts'

/** Something on which the focus ring can rest. */
interface Stop {
  readonly plugin: string
  readonly key: string
  readonly takesFocus: boolean
}

function stopsOf({ drawing }: View): Stop[] {
  const clients = drawing.clients.map(({ instance, key, element }) => ({
    plugin: instance.name,
    key,
    element,
  }))
  return [...controlsOf(drawing), ...clients].map(({ plugin, key, element }) => ({
    plugin,
    key,
    takesFocus: element.props?.autoFocus === true,
  }))
}

export function findStop(view: View, { key, plugin }: Target): Stop | undefined {
  return stopsOf(view).find(stop => stop.key === key && (plugin ?? stop.plugin) === stop.plugin)
}

/** Raises `ui.focus`, at the bottom of which the ring moves: onto an element, or off them all. */
export function moveFocus(view: View, target: Target | undefined, origin: Sender, scope?: Scope): Future {
  const { world, site } = view.drawing
  const notDrawn = (key: unknown): Fields => ({
    deny: `No element ${JSON.stringify(key)} that takes the focus is drawn there.`,
  })
  const stop = target && findStop(view, target)
  const e = {
    component: site.component,
    requestId: site.requestId,
    ...(stop && { plugin: stop.plugin, element: stop.key }),
    origin,
  }

  const bottom = ({ element }: Fields): Fields => {
    const landing =
      typeof element === 'string' ? findStop(view, { key: element, plugin: stop?.plugin }) : undefined
    if (element !== undefined && !landing) return notDrawn(element)
    view.focused = landing && { plugin: landing.plugin, key: landing.key }
    view.pacer.wake()
    return {}
  }
  return target && !stop
    ? Future.resolved(notDrawn(target.key))
    : world.call('ui.focus', e, { bottom, scope })
}

/** Keeps the ring of each view true to what is drawn. */
export class Rings {
  /** The view that has the keyboard and has yet to show an element drawn `autoFocus`. */
  #unfocused: View | undefined

  onKeyboardTaken(view: View): void {
    this.#unfocused = view
  }

  onFrame(view: View): void {
    if (view.focused && !findStop(view, view.focused)) {
      view.focused = undefined
      if (view.drawing.site.props.isFocused) this.#unfocused = view
    }
    const first = this.#unfocused === view && !view.focused && stopsOf(view).find(stop => stop.takesFocus)
    if (!first) return
    this.#unfocused = undefined
    moveFocus(view, first, { kind: 'plugin', name: first.plugin })
  }
}
