import { type Routine, start } from '../../chain/future.ts'
import { type Fields, isFields } from '../../events/data.ts'
import type { Client } from '../client/client.ts'
import type { Target } from '../controls.ts'
import type { Drawing } from '../drawing.ts'
import { Pacer } from './pacer.ts'
import type { Layout, Picture } from './protocol.ts'

/** After a stall, a `Client`'s timers skip what they missed beyond this. */
const LONGEST_CATCH_UP_MS = 250

/** A drawing that a host shows. It redraws by itself, and its `Client`s run on the real clock. */
export class View {
  readonly pacer = new Pacer(() => this.#frame())
  focused: Picture['focused']
  layout: Layout | undefined
  offset = 0
  /** Set while the window keeps to the end of a tree that grows. */
  followsEnd = false
  #tickedAt = performance.now()
  /** What the last picture was made of. */
  #published: readonly unknown[] = []

  constructor(
    readonly drawing: Drawing,
    readonly publish: (picture: Picture) => void,
    /** Runs after each frame, before its picture is published. */
    readonly onFrame: () => void,
  ) {
    drawing.onStale = () => this.pacer.wake()
  }

  client({ key, plugin }: Target): Client | undefined {
    return this.drawing.clients.find(
      one => one.key === key && (plugin ?? one.instance.name) === one.instance.name,
    )
  }

  /** Merges props in, and draws again if that changes any. */
  setProps(props: Fields): void {
    const { site } = this.drawing
    const isSame = Object.entries(props).every(([name, value]) => site.props[name] === value)
    if (!isSame) this.drawing.update({ props: { ...site.props, ...props } })
  }

  /** Moves the window, and tells the hooks where it is. */
  scrollTo(offset: number): void {
    const { scroll } = this.drawing.site.props
    const bodyRows = this.layout?.bodyRows ?? (isFields(scroll) ? scroll.bodyRows : 0)
    this.offset = Math.max(0, Math.min(Math.round(offset), this.lastOffset))
    if (!isFields(scroll)) this.pacer.wake()
    else if (scroll.offset !== this.offset || scroll.bodyRows !== bodyRows)
      this.setProps({ scroll: { offset: this.offset, bodyRows } })
  }

  get lastOffset(): number {
    return this.layout ? Math.max(0, this.layout.contentRows - this.layout.bodyRows) : 0
  }

  *#frame(): Routine {
    const { drawing } = this
    if (drawing.isClosed || drawing.world.isClosed) return
    yield* this.#tick()
    yield* drawing.draw()
    for (const client of drawing.clients) {
      yield* client.refresh()
      // A hook may take its time over a post, and the module goes on drawing meanwhile.
      if (client.port.post) start(client.deliver()).onSettled(() => this.pacer.wake())
    }
    this.onFrame()
    this.#publishIfChanged()
    const dueIn = Math.min(...drawing.clients.map(({ port }) => port.msToNextTimer))
    if (Number.isFinite(dueIn)) this.pacer.wake(dueIn)
  }

  *#tick(): Routine {
    const now = performance.now()
    const elapsed = now - this.#tickedAt
    this.#tickedAt = now
    for (const client of this.drawing.clients) {
      yield* client.advance(Math.min(elapsed, client.port.msToNextTimer + LONGEST_CATCH_UP_MS))
    }
  }

  #publishIfChanged(): void {
    const { tree, frame, clients } = this.drawing
    const { focused, offset } = this
    const parts = [tree, focused, offset, ...clients.map(client => client.drawn)]
    if (parts.length === this.#published.length && parts.every((part, at) => part === this.#published[at]))
      return
    this.#published = parts
    this.publish({
      tree,
      engineProps: [frame.site.props, ...frame.beneath],
      clients: clients.map(({ instance, key, drawn, fault }) => ({
        plugin: instance.name,
        key,
        tree: drawn?.tree,
        fault,
      })),
      focused,
      offset,
    })
  }
}
