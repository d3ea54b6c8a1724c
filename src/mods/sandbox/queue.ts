/** First in, first out, in constant time. It lets go of an item at once, which keeps garbage collection cheap. */
export class Queue<T> {
  readonly #incoming: T[] = []
  /** Oldest last. */
  readonly #outgoing: T[] = []

  get isEmpty(): boolean {
    return this.#incoming.length + this.#outgoing.length === 0
  }

  push(item: T): void {
    this.#incoming.push(item)
  }

  shift(): T | undefined {
    if (this.#outgoing.length === 0) {
      while (this.#incoming.length > 0) this.#outgoing.push(this.#incoming.pop() as T)
    }
    return this.#outgoing.pop()
  }
}
