import { Future } from '../../chain/future.ts'
import type { Scope } from '../../chain/hook.ts'
import { type Fields, isFields } from '../../events/data.ts'
import type { Sender } from '../../events/types/records.ts'
import { elementsOf } from '../tree/element.ts'
import type { Layout } from './protocol.ts'
import type { View } from './view.ts'

const NOT_LAID_OUT = { deny: 'The host has not said how the site is laid out.' }

/** Raises `ui.scroll`, at the bottom of which the window moves. */
export function scrollBy(
  view: View,
  by: number,
  details: Fields & { readonly origin: Sender },
  scope?: Scope,
): Future | Fields {
  const { drawing, layout } = view
  if (!layout) return NOT_LAID_OUT
  const { component, requestId } = drawing.site
  const offset = Math.max(0, Math.min(view.offset + by, view.lastOffset))
  const { bodyRows, contentRows } = layout
  const e = { component, requestId, offset, by, bodyRows, contentRows, ...details }
  const bottom = (arrived: Fields): Fields => {
    view.followsEnd = false
    view.scrollTo(Number(arrived.offset))
    return {}
  }
  return drawing.world.call('ui.scroll', e, { bottom, scope })
}

/** `$.ui.scroll`, among the sites that the calling plugin may draw in. */
export function reveal(
  views: readonly View[],
  { to, in: requestId, block }: Fields,
  scope: Scope,
): Future | Fields {
  const key = isFields(to) ? to.key : undefined
  if (key === undefined && ((to !== 'start' && to !== 'end') || requestId === undefined)) {
    return {
      deny: "Only an element's `key`, or the start or end of the site that `in` names, can be scrolled to.",
    }
  }
  const view = views.find(
    ({ drawing }) =>
      (requestId ?? drawing.site.requestId) === drawing.site.requestId &&
      (key === undefined || elementsOf(drawing.tree).some(({ props }) => props?.key === key)),
  )
  if (!view) return { deny: 'No site of this plugin shows that.' }
  const edge = to === 'start' ? 0 : view.lastOffset
  const offset = key === undefined ? edge : view.layout && offsetOf(view.layout, key, block, view.offset)
  if (offset === undefined) return NOT_LAID_OUT

  const moved = scrollBy(
    view,
    offset - view.offset,
    { origin: { kind: 'plugin', name: scope.origin.plugin } },
    scope,
  )
  if (to !== 'end' || !(moved instanceof Future)) return moved
  return moved.map(result => {
    view.followsEnd = view.offset === view.lastOffset
    return result
  })
}

function offsetOf(
  { elements = [], bodyRows }: Layout,
  key: unknown,
  block: unknown,
  now: number,
): number | undefined {
  const element = elements.find(one => one.key === key)
  if (!element) return undefined
  const { top, rows } = element
  const atEnd = Math.min(top, top + rows - bodyRows)
  if (block === 'start') return top
  if (block === 'end') return atEnd
  if (block === 'center') return Math.round((top + atEnd) / 2)
  return Math.min(top, Math.max(now, atEnd))
}
