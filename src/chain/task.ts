import type { Origin } from '../events/origin.ts'
import { Cancel } from './cancel.ts'
import { Future } from './future.ts'
import type { Scope } from './hook.ts'

/** A loop that starts calls and never awaits them would otherwise fill the memory before its budget ended. */
const MOST_WAITS = 10_000

export class Overrun extends Error {
  override readonly name = 'TimeoutError'
}

/**
 * A stretch of a plugin's code with a budget: a hook, a handler, a `register`.
 * Its own time is what its code runs, plus the time that it lets pass with no call in flight.
 */
export class Task {
  readonly outcome = new Future()
  /** Aborts when its answer is no longer wanted. */
  readonly signal = new Cancel()
  readonly budgetMs: number
  /** A wall-clock end that no wait postpones. */
  readonly deadline: number
  spentMs = 0
  /** Set as soon as its code has answered, which is before `outcome` settles. */
  isOver = false
  /** Set when another task of its plugin was cut off, which may have taken this one's wake-up with it. */
  isStranded = false
  #waits = 0
  #idleSince: number | undefined

  constructor(budgetMs: number, deadline = Number.POSITIVE_INFINITY) {
    this.budgetMs = budgetMs
    this.deadline = deadline
  }

  /** The scope of a `$` call that it makes for the plugin `origin`. Outside any hook, none of that plugin's hear it. */
  scopeOf(origin: Origin): Scope {
    return { origin, stack: [], ...(this.isOver && { deaf: origin.plugin }) }
  }

  get isWaiting(): boolean {
    return this.#waits > 0
  }

  beginWait(): void {
    if (this.#waits >= MOST_WAITS)
      throw new RangeError(`More than ${MOST_WAITS} calls are in flight at once.`)
    this.#waits++
  }

  endWait(): void {
    this.#waits--
  }

  remainingMs(now: number): number {
    return Math.min(this.budgetMs - this.spentMs - (now - (this.#idleSince ?? now)), this.deadline - now)
  }

  /** Its code starts to run. */
  enter(now: number): void {
    this.spentMs += now - (this.#idleSince ?? now)
    this.#idleSince = now
  }

  /** Its code stops running. Returns when it will be out of time if nothing wakes it. */
  leave(now: number): number {
    this.enter(now)
    if (this.#waits > 0 || this.isOver) this.#idleSince = undefined
    const remaining = this.remainingMs(now)
    return this.#waits > 0 && remaining > 0 ? this.deadline : now + remaining
  }

  /** Gives back time that passed while someone else held the thread. */
  credit(ms: number): void {
    if (this.#idleSince !== undefined) this.#idleSince += ms
  }

  expire(now: number, why = `ran out of its ${this.budgetMs} ms`): void {
    if (this.outcome.state !== 'pending') return
    this.isOver = true
    this.leave(now)
    this.signal.abort()
    this.outcome.reject(
      new Overrun(now < this.deadline ? why : 'ran past the time that all hooks share here'),
    )
  }
}
