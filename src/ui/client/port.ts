import { toPlain } from '../../mods/copy.ts'
import type { Handler } from '../render/frame.ts'
import type { ClientModules } from './modules.ts'
import type { Region } from './region.ts'

const FRAME_MS = 16
const MOST_TIMERS = 1000
const REGION_FIELDS = ['columns', 'rows', 'isWindowFocused', 'isMotionReduced'] as const

export interface Timer {
  readonly everyMs: number
  readonly fire: Handler
  dueAt: number
}

/** The `surface` argument of a `Client` module, and what the module has asked of it. */
export class Port {
  readonly surface: object
  readonly timers = new Set<Timer>()
  readonly listeners: { key?: Handler | undefined; pointer?: Handler | undefined } = {}
  /** On the frame clock, which starts with the instance. */
  now = 0
  /** Whether `setState` has been called since the last render began. */
  hasNewState = false
  /** The last post of this frame. */
  post: { readonly data: unknown } | undefined
  #state: unknown

  constructor(
    { realm, elements }: ClientModules,
    public region: Region,
  ) {
    const surface = Object.assign(realm.runtime.object(), { elements })
    const getter = (name: string, get: () => unknown): void =>
      void Object.defineProperty(surface, name, { get: realm.expose(get), enumerable: true })
    getter('state', () => this.#state)
    getter('beneath', () => realm.importFrozen(this.region.beneath))
    for (const name of REGION_FIELDS) getter(name, () => this.region[name])

    const methods = {
      setState: (state: unknown): void => {
        this.#state = state
        this.hasNewState = true
      },
      every: (ms: unknown, fire: unknown) => realm.expose(this.#every(ms, fire)),
      onPointer: (listener: unknown) => realm.expose(this.#listen('pointer', listener)),
      onKey: (listener: unknown) => realm.expose(this.#listen('key', listener)),
      post: (data: unknown): void => {
        this.post = { data: toPlain(data) }
      },
    }
    for (const [name, method] of Object.entries(methods))
      Object.assign(surface, { [name]: realm.expose(method) })
    this.surface = Object.freeze(surface)
  }

  get nextTimer(): Timer | undefined {
    let next: Timer | undefined
    for (const timer of this.timers) if (!next || timer.dueAt < next.dueAt) next = timer
    return next
  }

  get msToNextTimer(): number {
    return (this.nextTimer?.dueAt ?? Number.POSITIVE_INFINITY) - this.now
  }

  #every(ms: unknown, fire: unknown): () => void {
    if (!Number.isFinite(ms) || typeof fire !== 'function')
      throw new TypeError('surface.every takes milliseconds and a function.')
    if (this.timers.size >= MOST_TIMERS) {
      throw new RangeError(
        `More than ${MOST_TIMERS} timers are running. Start one once, not on every render.`,
      )
    }
    const everyMs = Math.max(FRAME_MS, Number(ms))
    const timer = { everyMs, fire: fire as Handler, dueAt: this.now + everyMs }
    this.timers.add(timer)
    return () => void this.timers.delete(timer)
  }

  #listen(kind: 'key' | 'pointer', listener: unknown): () => void {
    if (typeof listener !== 'function') throw new TypeError(`A ${kind} listener must be a function.`)
    this.listeners[kind] = listener as Handler
    return () => {
      if (this.listeners[kind] === listener) this.listeners[kind] = undefined
    }
  }
}
