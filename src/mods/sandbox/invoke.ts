import { Future } from '../../chain/future.ts'
import type { Sink } from '../../chain/pipe.ts'
import type { Task } from '../../chain/task.ts'
import { BUDGETS } from '../../events/limits.ts'
import { toPlain } from '../copy.ts'
import type { Convert, Realm } from './realm.ts'
import { scheduler } from './scheduler.ts'

/** How to run a generator. */
export interface Streaming {
  readonly write: Sink
  /** A stream with no natural end gets its budget anew for each chunk. */
  readonly isBudgetPerChunk: boolean
}

/** The one place where a plugin's function is called. It settles `task.outcome` with what `convert` makes of the answer. */
export class Invocation {
  constructor(
    readonly realm: Realm,
    readonly task: Task,
    readonly convert: Convert,
  ) {}

  call(work: () => unknown): Future {
    return this.#begin(() => this.#await(work, value => this.#answer(value)))
  }

  generate(open: () => unknown, streaming: Streaming): Future {
    return this.#begin(() =>
      this.#await(open, generator => this.#pull(generator as AsyncGenerator, streaming)),
    )
  }

  /** Calls `listener` if the function is still running well after its signal aborted. */
  onLinger(listener: () => void): void {
    this.task.signal.onAbort(() => {
      if (this.task.isOver && !this.realm.running.has(this.task)) return
      scheduler.after(BUDGETS.lingerMs, () => this.realm.running.delete(this.task) && listener())
    })
  }

  #begin(work: () => void): Future {
    const { realm, task } = this
    scheduler.post(realm, task, () => {
      if (task.isOver) return
      realm.running.add(task)
      work()
    })
    return task.outcome
  }

  #await(work: () => unknown, then: (value: unknown) => void): void {
    const fail = (error: unknown): void => this.#fail(error)
    const proceed = (value: unknown): void => {
      try {
        then(value)
      } catch (error) {
        fail(error)
      }
    }
    try {
      const value = work()
      if (typeof (value as PromiseLike<unknown>)?.then === 'function')
        this.realm.runtime.watch(value, proceed, fail)
      else proceed(value)
    } catch (error) {
      fail(error)
    }
  }

  #pull(generator: AsyncGenerator, streaming: Streaming): void {
    this.#await(
      () => generator.next(),
      item => {
        const { done, value } = item as IteratorResult<unknown>
        if (done || this.task.isOver) this.#answer(value)
        else this.#write(toPlain(value), generator, streaming)
      },
    )
  }

  #write(chunk: unknown, generator: AsyncGenerator, streaming: Streaming): void {
    const { realm, task } = this
    const resume = ({ state, error }: Future<void>): void => {
      task.endWait()
      if (streaming.isBudgetPerChunk) task.spentMs = 0
      if (state === 'resolved') return void this.#pull(generator, streaming)
      this.#fail(error)
      generator.return(undefined)
    }
    task.beginWait()
    scheduler.enqueue(() =>
      Future.of(() => streaming.write(chunk)).onSettled(written =>
        scheduler.post(realm, task, () => resume(written)),
      ),
    )
  }

  #answer(value: unknown): void {
    const result = this.task.isOver ? undefined : this.convert(value)
    this.#finish(() => this.task.outcome.resolve(result))
  }

  #fail(thrown: unknown): void {
    const error = this.realm.exportError(thrown)
    this.#finish(() => this.task.outcome.reject(error))
  }

  #finish(settle: () => void): void {
    this.realm.running.delete(this.task)
    if (this.task.isOver) return
    this.task.isOver = true
    scheduler.enqueue(settle)
  }
}
