/** Runs work one piece at a time for each key, in the order asked. */
export class Turns {
  readonly #last = new Map<string, Promise<unknown>>()

  take<T>(key: string, work: () => Promise<T>): Promise<T> {
    const result = (this.#last.get(key) ?? Promise.resolve()).then(work)
    const forget = (): boolean => this.#last.get(key) === settled && this.#last.delete(key)
    const settled: Promise<unknown> = result.then(forget, forget)
    this.#last.set(key, settled)
    return result
  }
}
