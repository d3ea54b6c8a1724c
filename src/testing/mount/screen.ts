import { ContractError } from '../../chain/failure.ts'
import type { Routine } from '../../chain/future.ts'
import type { Visit } from '../../chain/visit.ts'
import type { Surface } from '../../events/types/records.ts'
import { scheduler } from '../../mods/sandbox/scheduler.ts'
import type { Service } from '../../mods/sandbox/service.ts'
import type { World } from '../../mods/sandbox/world.ts'
import type { Client } from '../../ui/client/client.ts'
import { Drawing } from '../../ui/drawing.ts'
import { render } from '../../ui/render/render.ts'
import { describeAddress, type RenderSite } from '../../ui/site.ts'
import { Stage } from '../../ui/stage.ts'
import type { UiElement } from '../../ui/tree/element.ts'
import { SURFACES } from '../../ui/tree/surfaces.ts'

/** A hook that invalidates whenever it draws would otherwise never let a read return. */
const MOST_PASSES = 4

/** What a test has drawn. Nothing here is drawn again until the test reads it or acts on it. */
export class Screen {
  #stage: Stage | undefined
  /** What `$.ui.render` drew, by address. It can be pressed, but follows no change. */
  readonly #stills = new Map<string, Drawing>()
  #mounts = 0

  get stage(): Stage {
    return this.#stage as Stage
  }

  /** All that can be pressed. */
  get drawings(): Drawing[] {
    const mounted = [...this.stage.drawings].map(drawing => [describeAddress(drawing.site), drawing] as const)
    return [...new Map([...this.#stills, ...mounted]).values()]
  }

  attach(world: World): Service {
    this.#stage = new Stage(world)
    const service = this.#stage.service(Object.keys(SURFACES) as Surface[])
    const scroll = (): never => {
      throw new Error('There is no implementation for ui.scroll, since a test lays nothing out.')
    }
    return { ...service, prepare: { ...service.prepare, 'ui.scroll': scroll } }
  }

  newRequestId(): string {
    return `mount-${++this.#mounts}`
  }

  *drawStill(site: RenderSite): Routine<UiElement> {
    const still = new Drawing(this.stage.world, site)
    still.isStale = false
    still.tree = yield* render(still.world, still.frame)
    this.#stills.set(describeAddress(site), still)
    return still.tree
  }
}

/** Lets the work in hand finish, and brings a drawing up to date with it. Gives the `Client`s that failed to start. */
export function* settle(drawing: Drawing): Routine<Client[]> {
  const stillborn: Client[] = []
  for (let pass = 0; pass < MOST_PASSES; pass++) {
    yield* scheduler.idle()
    if (!drawing.isStale && !drawing.clients.some(client => client.isBusy)) break
    stillborn.push(...(yield* drawing.draw()).filter(client => client.fault))
    if (stillborn.length > 0) break
    yield* drawing.refreshClients()
  }
  return stillborn
}

/**
 * A plugin's `ui.render` hook that fails also fails the test, unless it only drew a tree that is refused.
 * Of the test's own hooks, it is one that returns nonsense that does.
 */
export function spoilsDrawing({ descent, recovery }: Visit, error: unknown, isOwn: boolean): boolean {
  if (descent.dispatch.event !== 'ui.render' || recovery === 'caught') return false
  const isContract = error instanceof ContractError
  return isOwn ? isContract : !(isContract && error.code === 'ui-tree-refused')
}
