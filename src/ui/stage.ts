import { start } from '../chain/future.ts'
import type { Surface } from '../events/types/records.ts'
import type { Service } from '../mods/sandbox/service.ts'
import type { World } from '../mods/sandbox/world.ts'
import { stateAddress } from '../nouns/state.ts'
import { Drawing } from './drawing.ts'
import { mayDraw } from './render/audience.ts'
import { RENDER_CODEC } from './render/codec.ts'
import { frameOf } from './render/frame.ts'
import { jsxOf } from './render/jsx.ts'
import { renderPluginSite } from './render/plugin-site.ts'
import { RESOLVE_CODEC, Tables } from './render/tables.ts'
import { describeAddress, type RenderSite } from './site.ts'

/** All that one session has on show. It knows what each drawing depends on; when to draw is its driver's affair. */
export class Stage {
  readonly drawings = new Set<Drawing>()

  constructor(readonly world: World) {}

  open(site: RenderSite, remembersClients = false): Drawing {
    const address = describeAddress(site)
    if ([...this.drawings].some(drawing => describeAddress(drawing.site) === address)) {
      throw new Error(`${address} is mounted already. Unmount it, or give this one another requestId.`)
    }
    const drawing = new Drawing(this.world, site, remembersClients)
    this.drawings.add(drawing)
    return drawing
  }

  close(drawing: Drawing): void {
    drawing.isClosed = true
    this.drawings.delete(drawing)
  }

  /** What every driver adds to its session. `surfaces` are those that it can draw on. */
  service(surfaces: readonly Surface[]): Service {
    const { world } = this
    const tables = new Tables(world)
    return {
      equip: ({ realm }) => void jsxOf(realm),
      codecs: { 'ui.render': RENDER_CODEC, 'ui.resolve': RESOLVE_CODEC },
      methods: { 'ui.resolve': tables.read, 'ui.render': renderPluginSite },

      prepare: {
        'state.get'(e, caller) {
          frameOf(caller)?.reads.add(stateAddress(e))
          return e
        },
        'state.set'(e, caller) {
          if (!frameOf(caller)) return e
          throw new Error(
            '$.state cannot be written while drawing. Write from a handler such as onPress, or from another event.',
          )
        },
      },

      // The other events that can be invalidated are raised anew each time, so there is nothing to drop.
      answers: { 'ui.invalidate': () => ({ value: undefined }) },

      landed: {
        'state.set': e => {
          for (const drawing of this.drawings) drawing.onWritten(stateAddress(e))
        },
        'ui.invalidate': ({ event }, { origin }) => {
          if (event === 'ui.render') this.#invalidate(({ site }) => mayDraw(world, origin.plugin, site))
        },
      },

      loaded: () => start(tables.resolveAll(surfaces)).map(() => this.#invalidate(() => true)),
    }
  }

  #invalidate(isConcerned: (drawing: Drawing) => boolean): void {
    for (const drawing of this.drawings) if (isConcerned(drawing)) drawing.invalidate()
  }
}
