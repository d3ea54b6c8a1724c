import { Future, type Routine } from '../chain/future.ts'
import type { World } from '../mods/sandbox/world.ts'
import { Client } from './client/client.ts'
import type { Region } from './client/region.ts'
import { Frame } from './render/frame.ts'
import { render } from './render/render.ts'
import type { RenderSite } from './site.ts'
import { elementsOf, type UiElement } from './tree/element.ts'

type Window = Pick<Region, 'isWindowFocused' | 'isMotionReduced'>

/** A site that is on show: its latest tree, and the `Client`s that run in it. */
export class Drawing {
  tree: UiElement = { type: 'engine', ref: 0 }
  /** The one that made `tree`. */
  frame: Frame
  /** In document order. */
  clients: readonly Client[] = []
  /** Whether something that the tree was made from has changed. */
  isStale = true
  isClosed = false
  /** Hears each time that it goes stale. */
  onStale: (() => void) | undefined
  #window: Window = { isWindowFocused: true, isMotionReduced: false }
  /** The frame under way, and the values written too late for it, as it reads the state of one moment. */
  #drawing: { readonly missed: Set<string>; readonly done: Future<void> } | undefined
  #isStaleByFault = false
  #known: readonly Client[] = []

  constructor(
    readonly world: World,
    public site: RenderSite,
    /** Whether a `Client` that leaves the tree and comes back is the same instance, as in Claude Code's test kit. */
    readonly remembersClients = false,
  ) {
    this.frame = new Frame(site)
  }

  /** Why there is nothing to show, when that is because a tree was refused. */
  get refusal(): string | undefined {
    return this.tree.type === 'engine' ? this.frame.refusals[0] : undefined
  }

  /** Hears that a value of `$.state` was written. */
  onWritten(address: string): void {
    if (this.frame.reads.has(address)) this.invalidate()
    else this.#drawing?.missed.add(address)
  }

  invalidate(): void {
    this.isStale = true
    this.#isStaleByFault = false
    this.onStale?.()
  }

  update(change: Partial<RenderSite>): void {
    this.site = { ...this.site, ...change }
    this.invalidate()
  }

  setWindow(change: Partial<Window>): void {
    this.#window = { ...this.#window, ...change }
    for (const client of this.clients) client.setRegion(change)
  }

  /** Draws again if it is stale, one frame at a time. Gives the `Client`s that this started. */
  *draw(): Routine<Client[]> {
    while (this.#drawing) yield this.#drawing.done
    if (!this.isStale || this.isClosed) return []
    const frame = new Frame(this.site)
    const drawing = { missed: new Set<string>(), done: new Future<void>() }
    const followsFault = this.#isStaleByFault
    this.#drawing = drawing
    this.isStale = false
    this.#isStaleByFault = false
    try {
      this.tree = yield* render(this.world, frame)
      this.frame = frame
      for (const address of [...drawing.missed]) this.onWritten(address)
      const born = this.#placeClients(followsFault)
      for (const client of born) yield* client.start()
      return born
    } finally {
      this.#drawing = undefined
      drawing.done.resolve()
    }
  }

  /** Gives each `Client` a frame: it draws if it has changed, and its post is delivered. */
  *refreshClients(): Routine {
    for (const client of this.clients) yield* client.refresh()
    for (const client of this.clients) yield* client.deliver()
  }

  /** Keeps each `Client` that is still in the tree, and makes those that are new. */
  #placeClients(followsFault: boolean): Client[] {
    const before = this.#known
    const { columns = 0, rows = 0 } = this.site.viewport ?? {}
    const region = { columns, rows, beneath: [], ...this.#window }
    // One that was born of a fault's redraw causes no other, or a failing fallback would loop.
    const onFault = (): void => void (followsFault || this.#redrawAfterFault())

    this.clients = elementsOf(this.tree).flatMap(element => {
      const instance = this.world.instances.find(({ name }) => name === element.client?.plugin)
      if (!instance || element.type !== 'Client') return []
      const { key, module, props } = element.props ?? {}
      const kept = before.find(one => one.instance === instance && one.key === key && one.module === module)
      if (!kept) return [new Client(instance, this.site, element, region, onFault)]
      kept.element = element
      kept.setProps(props)
      return [kept]
    })
    const born = this.clients.filter(client => !before.includes(client))
    this.#known = this.remembersClients ? [...before, ...born] : this.clients
    return born
  }

  #redrawAfterFault(): void {
    if (this.isStale) return
    this.invalidate()
    this.#isStaleByFault = true
  }
}
