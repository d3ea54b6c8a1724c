import { performance } from 'node:perf_hooks'
import { Future } from '../../chain/future.ts'
import type { Task } from '../../chain/task.ts'
import { BUDGETS } from '../../events/limits.ts'
import { Queue } from './queue.ts'
import { runWithin } from './time-limit.ts'

/** A time limit is slow to arm, so one covers every job that starts within this many milliseconds. */
const WINDOW_MS = 50
/** A job that holds the thread for longer gives that time back to the tasks that were waiting. */
const HOG_MS = 10
/** A plugin that loops in the background never lets the queue empty, so nobody waits longer for that. */
const LONGEST_IDLE_WAIT_MS = 500

/** A context that jobs run in. */
export interface Place {
  readonly owner: string
  readonly isClosed: boolean
  /** Runs the context's microtasks. */
  drain(): void
  onCutOff(task: Task): void
}

interface PluginJob {
  readonly place: Place
  readonly task: Task
  readonly work: () => void
}

type Job = PluginJob | (() => void)

/** The sandbox's line to the outside. */
export interface Port {
  /** Notes whose code is about to run, or nobody's, in case the process dies. */
  mark(owner: string | undefined): void
  /** Sends what is waiting, then sleeps until there is input or `ms` have passed. */
  wait(ms: number): void
  /** Takes the input that ended a wait, if one has ended. */
  read(): void
  /** Whether a cut-off now would lose nothing. */
  readonly isAtRest: boolean
}

/**
 * Runs everything in the sandbox, one job at a time. A plugin's job enters its context, drains its microtasks
 * and is charged the time, so the scheduler always knows whose code is running and can stop it.
 */
class Scheduler {
  /** The plugin job that is running. */
  current: PluginJob | undefined
  /** The longest that any job may hold the thread. */
  longestJobMs: number = BUDGETS.hookMs
  /** How many times the queue has run empty. */
  lulls = 0
  readonly #queue = new Queue<Job>()
  readonly #whenIdle: (() => void)[] = []
  readonly #afterTick: (() => void)[] = []
  readonly #timers = new Map<() => void, number>()
  /** Tasks whose clocks run while they wait, with the time at which each runs out. */
  readonly #parked = new Map<Task, number>()
  #now = 0
  #idleAt = 0

  /** Queues the engine's own work. Code that a plugin calls must do no more, as it can be cut off anywhere. */
  enqueue(work: () => void): void {
    this.#queue.push(work)
  }

  /** Queues work that may run a plugin's code. */
  post(place: Place, task: Task, work: () => void): void {
    this.#queue.push({ place, task, work })
  }

  /** Returns a function that cancels the timer. */
  after(ms: number, work: () => void): () => void {
    const timer = (): void => work()
    this.#timers.set(timer, performance.now() + ms)
    return () => this.#timers.delete(timer)
  }

  /** Settles when all that can run without outside help has run. */
  idle(): Future<void> {
    const idle = new Future<void>()
    if (this.#whenIdle.push(() => idle.resolve()) === 1) this.#idleAt = this.#now + LONGEST_IDLE_WAIT_MS
    return idle
  }

  /** Settles once Node has had a turn, which is when it reports unhandled rejections. */
  tick(): Future<void> {
    const ticked = new Future<void>()
    this.#afterTick.push(() => ticked.resolve())
    return ticked
  }

  /** Brings a task's clock up to date. */
  park(task: Task, now = performance.now()): void {
    const dueAt = task.leave(now)
    if (!task.isOver && dueAt !== Number.POSITIVE_INFINITY) this.#parked.set(task, dueAt)
    else if (this.#parked.size > 0) this.#parked.delete(task)
  }

  /** Never returns to Node for longer than a tick. */
  run(port: Port): void {
    const startedAt = performance.now()
    const overdue = startedAt > this.#idleAt ? this.#whenIdle.splice(0) : []
    for (const work of [...this.#afterTick.splice(0), ...overdue]) this.enqueue(work)
    const limitMs = this.longestJobMs
    const isDone = runWithin(limitMs + 2 * WINDOW_MS, () =>
      this.#runWindow(port, startedAt + WINDOW_MS, limitMs),
    )
    if (!isDone && !port.isAtRest) {
      if (!this.current) throw new Error('The engine itself stalled.')
      this.#cutOff(this.current)
      // The next job may spin as long, and the host must not take the silence for a stall.
      port.wait(0)
    }
    setImmediate(() => this.run(port))
  }

  #runWindow(port: Port, closesAt: number, limitMs: number): void {
    let hasRunPlugin = false
    for (;;) {
      port.read()
      this.#now = performance.now()
      while (this.#now < closesAt && limitMs === this.longestJobMs) {
        if (this.#queue.isEmpty) this.lulls++
        const job = this.#queue.shift() ?? this.#whenIdle.shift()
        if (!job) break
        if (typeof job === 'function') job()
        else if (!job.place.isClosed) this.#runJob(job, port, limitMs)
        hasRunPlugin ||= typeof job !== 'function'
        this.#now = performance.now()
      }
      const nextDueMs = this.#fireTimers()
      const isBusy = !this.#queue.isEmpty || this.#whenIdle.length > 0
      if (limitMs !== this.longestJobMs || (!isBusy && this.#afterTick.length > 0)) return
      if (isBusy && this.#now < closesAt) continue
      port.mark(undefined)
      // Node reports a plugin's unhandled rejections only between windows, so it wakes for the end of this one.
      const restMs = hasRunPlugin ? Math.min(nextDueMs, closesAt - this.#now) : nextDueMs
      // Even with work in hand it asks for input, or a busy plugin could keep every other event out.
      port.wait(isBusy ? 0 : Math.max(restMs, 0))
      if (performance.now() >= closesAt) return
    }
  }

  #runJob(job: PluginJob, port: Port, limitMs: number): void {
    const { task, place } = job
    const startedAt = this.#now
    if (!task.isOver && task.remainingMs(startedAt) <= 0) task.expire(startedAt)
    port.mark(place.owner)
    task.enter(startedAt)
    const remainingMs = task.isOver ? limitMs : task.remainingMs(startedAt)
    this.current = job
    if (remainingMs > limitMs - WINDOW_MS) enter(job)
    else if (!runWithin(remainingMs + WINDOW_MS, () => enter(job))) return void this.#cutOff(job)
    this.current = undefined
    this.#leave(task)
  }

  #leave(task: Task): void {
    const now = performance.now()
    this.park(task, now)
    if (now - this.#now < HOG_MS) return
    for (const other of this.#parked.keys()) {
      if (other === task) continue
      other.credit(now - this.#now)
      this.park(other, now)
    }
  }

  #cutOff({ place, task }: PluginJob): void {
    this.current = undefined
    this.#leave(task)
    place.onCutOff(task)
  }

  /** Returns how long it is until the next one. */
  #fireTimers(): number {
    let next = Number.POSITIVE_INFINITY
    if (this.#timers.size + this.#parked.size === 0) return next
    const now = performance.now()
    const due: [timer: () => void, at: number][] = []
    for (const [timer, at] of this.#timers) {
      if (at <= now) due.push([timer, at])
      else next = Math.min(next, at)
    }
    for (const [timer] of due.sort(([, a], [, b]) => a - b)) {
      this.enqueue(() => this.#timers.delete(timer) && timer())
    }
    for (const [task, at] of this.#parked) {
      if (task.isOver || at <= now) this.#parked.delete(task)
      else next = Math.min(next, at)
      if (!task.isOver && at <= now) this.enqueue(() => task.isOver || task.expire(performance.now()))
    }
    return next - now
  }
}

function enter({ place, work }: PluginJob): void {
  work()
  place.drain()
}

export const scheduler = new Scheduler()
