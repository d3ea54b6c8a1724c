import type { Area } from '../../../ui/terminal/index.ts'
import { targetOf } from '../../../ui/tree/element.ts'
import type { Playground } from '../playground.ts'
import type { Site } from '../state/site.ts'

/** Gives the keyboard to the prompt, or to the list of dispatches. */
export async function leaveSites(playground: Playground, to: 'prompt' | 'dispatches'): Promise<void> {
  const { dispatches, runner } = playground
  playground.isBrowsing = to === 'dispatches'
  if (to === 'dispatches') dispatches.select(dispatches.selected ?? dispatches.listed.at(-1))
  else dispatches.select(undefined)
  if (runner.session?.ui.keyboard !== undefined) await runner.session.ui.giveKeyboard()
}

/** Tab's one ring: the prompt, each pane, the band, the dispatches. Within a site it walks the controls. */
export async function moveFocus(playground: Playground, step: 1 | -1): Promise<void> {
  const { sites, runner, focus } = playground
  const ui = runner.session?.ui
  const site = sites.withKeyboard
  const next = site && nextStop(site, step)
  if (next) return focusOn(site, next)
  const band = sites.all.find(({ component }) => component === 'AbovePrompt')
  const isBandOfUse = band && (band.stops.length > 0 || band.window.above + band.window.below > 0)
  const holders = [...(ui?.panes ?? []).map(({ id }) => id), ...(isBandOfUse ? [band.requestId] : [])]
  const ring = holders.length + 2
  const here = focus === 'site' ? holders.indexOf(ui?.keyboard ?? '') + 1 : focus === 'prompt' ? 0 : ring - 1
  const there = (here + step + ring) % ring
  const holder = holders[there - 1]
  await leaveSites(playground, there === ring - 1 ? 'dispatches' : 'prompt')
  if (holder === undefined) return
  await ui?.giveKeyboard(holder)
  const entered = sites.withKeyboard
  const stop = entered?.stops.at(step > 0 ? 0 : -1)
  const startsItself =
    step > 0 && !entered?.focused && entered?.stops.some(({ element }) => element.props?.autoFocus)
  if (entered && stop && !startsItself) await focusOn(entered, stop)
}

export function nextStop({ stops, focused }: Site, step: 1 | -1): Area | undefined {
  return stops[(focused ? stops.indexOf(focused) : -1) + step]
}

/** Moves the ring, and scrolls so that it shows. */
export async function focusOn({ view, window }: Site, { element }: Area): Promise<void> {
  const target = targetOf(element)
  const move = await view?.focus(target)
  const place = window.layout.elements?.find(({ key }) => key === target.key)
  if (!place || move?.deny) return
  const offset = Math.min(place.top, Math.max(window.above, place.top + place.rows - window.layout.bodyRows))
  if (offset !== window.above) await view?.scroll(offset - window.above)
}
