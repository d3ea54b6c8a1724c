/** A host's listeners to one thing. `guard` keeps one that throws from disturbing the rest. */
export class Listeners {
  readonly #listeners = new Set<() => void>()

  constructor(readonly guard: (work: () => unknown) => void) {}

  add(listener: () => void): () => void {
    this.#listeners.add(listener)
    return () => void this.#listeners.delete(listener)
  }

  tell(): void {
    for (const listener of this.#listeners) this.guard(listener)
  }
}
