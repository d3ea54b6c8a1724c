type Listener<T> = (future: Future<T>) => void

/**
 * A promise without the event loop: listeners run the moment it settles.
 * The chain runs under a synchronous time limit, where native promises would never fire.
 */
export class Future<T = unknown> {
  state: 'pending' | 'resolved' | 'rejected' = 'pending'
  value: T | undefined
  error: unknown
  #listeners: ((future: never) => void)[] | undefined

  static resolved<T>(value: T): Future<T> {
    const future = new Future<T>()
    future.resolve(value)
    return future
  }

  static rejected<T>(error: unknown): Future<T> {
    const future = new Future<T>()
    future.reject(error)
    return future
  }

  /** What `work` gives, whether it returns a future, returns a value or throws. */
  static of<T>(work: () => T | Future<T>): Future<T> {
    try {
      const value = work()
      return value instanceof Future ? value : Future.resolved(value)
    } catch (error) {
      return Future.rejected(error)
    }
  }

  resolve(value: T): void {
    if (this.state !== 'pending') return
    this.state = 'resolved'
    this.value = value
    this.#notify()
  }

  reject(error: unknown): void {
    if (this.state !== 'pending') return
    this.state = 'rejected'
    this.error = error
    this.#notify()
  }

  onSettled(listener: Listener<T>): void {
    if (this.state !== 'pending') listener(this)
    else if (this.#listeners) this.#listeners.push(listener)
    else this.#listeners = [listener]
  }

  /** Settles as `source` does. */
  follow(source: Future<T>): void {
    source.onSettled(() =>
      source.state === 'resolved' ? this.resolve(source.value as T) : this.reject(source.error),
    )
  }

  map<U>(change: (value: T) => U | Future<U>): Future<U> {
    const mapped = new Future<U>()
    this.onSettled(() => mapped.follow(Future.of(() => change(this.take()))))
    return mapped
  }

  /** The value of a settled future, or its error thrown. */
  take(): T {
    if (this.state === 'rejected') throw this.error
    return this.value as T
  }

  /** Lets a routine wait for it with `yield*`. */
  *[Symbol.iterator](): Routine<T> {
    if (this.state === 'pending') yield this
    return this.take()
  }

  #notify(): void {
    const listeners = this.#listeners
    this.#listeners = undefined
    if (listeners) for (const listener of listeners) listener(this as never)
  }
}

/** An async function over futures: `yield* future` is its `await`. */
export type Routine<T = void> = Generator<{ onSettled(listener: () => void): void }, T, void>

export function start<T>(routine: Routine<T>): Future<T> {
  const outcome = new Future<T>()
  const advance = (): void => {
    let step: ReturnType<typeof routine.next>
    try {
      step = routine.next()
    } catch (error) {
      outcome.reject(error)
      return
    }
    if (step.done) outcome.resolve(step.value)
    else step.value.onSettled(advance)
  }
  advance()
  return outcome
}
