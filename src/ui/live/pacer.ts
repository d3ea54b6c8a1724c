import { Future, type Routine, start } from '../../chain/future.ts'
import { scheduler } from '../../mods/sandbox/scheduler.ts'

/** Thirty frames a second. */
const FRAME_MS = 33

/** Runs one view's frames, never two at once, and by itself no faster than the frame rate. */
export class Pacer {
  #running: Future<void> | undefined
  #waking: { readonly at: number; readonly cancel: () => void } | undefined
  #lastAt = Number.NEGATIVE_INFINITY

  constructor(readonly frame: () => Routine) {}

  /** Asks for a frame, in `ms` at the soonest. */
  wake(ms = 0): void {
    const now = performance.now()
    const at = Math.max(now + ms, this.#lastAt + FRAME_MS)
    if (this.#waking && this.#waking.at <= at) return
    this.stop()
    this.#waking = { at, cancel: scheduler.after(at - now, () => void start(this.run())) }
  }

  stop(): void {
    this.#waking?.cancel()
    this.#waking = undefined
  }

  /** A frame now, as after something that the person did. */
  *run(): Routine {
    while (this.#running) yield this.#running
    const running = new Future<void>()
    this.#running = running
    this.#lastAt = performance.now()
    this.stop()
    try {
      yield* this.frame()
    } finally {
      this.#running = undefined
      running.resolve()
    }
  }
}
