import { Future, type Routine, start } from '../../chain/future.ts'
import type { Client } from '../client/client.ts'
import { perform, type Target } from '../controls.ts'
import { moveFocus } from './focus.ts'
import type { ViewCommands } from './protocol.ts'
import { scrollBy } from './scroll.ts'
import type { View } from './view.ts'

const PERSON = { kind: 'person' }

/** Does `work` between two frames: it acts on what is current, and the host has the new picture before the answer. */
export function* betweenFrames(view: View, work: () => unknown): Routine<unknown> {
  yield* view.pacer.run()
  const result = Future.of(work)
  yield result
  yield* view.pacer.run()
  return result.take()
}

export function viewCommands(view: View): ViewCommands {
  const { drawing } = view

  function client(target: Target): Client {
    const found = view.client(target)
    if (!found) throw new Error(`No Client ${JSON.stringify(target.key)} is drawn.`)
    return found
  }

  return {
    update({ props = {}, viewport }) {
      if (viewport) drawing.update({ viewport })
      view.setProps(props)
    },
    layout(layout) {
      view.layout = layout
      view.scrollTo(view.followsEnd ? view.lastOffset : view.offset)
    },
    act: act => start(perform([drawing], act)),
    focus: ({ target }) => moveFocus(view, target, PERSON),
    scroll: ({ by, pointer }) => scrollBy(view, by, { origin: PERSON, ...(pointer && { pointer }) }),
    window: state => drawing.setWindow(state),
    pointer: ({ target, event }) => start(client(target).hear('pointer', event)),
    region: ({ target, region }) => client(target).setRegion(region),
  }
}
