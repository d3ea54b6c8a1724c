import type { Routine } from '../../chain/future.ts'
import type { Fields } from '../../events/data.ts'
import type { KeyPress } from '../../events/types/records.ts'
import type { World } from '../../mods/sandbox/world.ts'
import { controlsOf, operate } from '../controls.ts'
import type { KeyOutcome } from './protocol.ts'
import type { View } from './view.ts'

/** Passes a key through `ui.key` and then to the site that has the keyboard, or else to the prompt. */
export function* pressKey(
  world: World,
  view: View | undefined,
  given: KeyPress & { readonly action?: string | undefined },
): Routine<KeyOutcome> {
  const { component = 'Prompt', requestId = 'site:prompt', plugin: opener } = view?.drawing.site ?? {}
  const plugin = view?.focused?.plugin ?? opener
  let arrived: Fields | undefined
  const bottom = (e: Fields): Fields => {
    arrived = e
    return {}
  }
  yield* world.call('ui.key', { ...given, component, requestId, ...(plugin && { plugin }) }, { bottom })
  if (!arrived) return { isTaken: true }

  const { action: usual, ...press } = given
  const action = (arrived as Fields).action as string | undefined
  const isTaken = view !== undefined && action === usual && (yield* offer(view, press))
  return isTaken ? { isTaken } : { isTaken, action }
}

function* offer(view: View, press: KeyPress): Routine<boolean> {
  const { focused, drawing } = view
  const client = focused && view.client(focused)
  // Escape is always the host's, so that the person can leave.
  if (client) return press.key !== 'escape' && (yield* client.hear('key', press))

  const controls = controlsOf(drawing)
  const isTyping = controls.some(
    ({ element, key, plugin }) =>
      element.type === 'Input' && key === focused?.key && plugin === focused.plugin,
  )
  if (isTyping || press.ctrl || press.meta) return false
  const buttons = controls.filter(({ element }) => element.props?.hotkey === press.key.toLowerCase())
  const last = buttons.at(-1)
  // A hotkey that two plugins claim presses neither's Button.
  if (!last || buttons.some(({ plugin }) => plugin !== last.plugin)) return false
  yield* operate(last, { act: 'press', key: last.key })
  return true
}
