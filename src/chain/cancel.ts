/** A one-way switch that says that nobody wants some work any more. Far lighter than an AbortController. */
export class Cancel {
  isAborted = false
  #listeners: (() => void)[] | undefined

  abort(): void {
    if (this.isAborted) return
    this.isAborted = true
    const listeners = this.#listeners
    this.#listeners = undefined
    if (listeners) for (const listener of listeners) listener()
  }

  onAbort(listener: () => void): void {
    if (this.isAborted) listener()
    else if (this.#listeners) this.#listeners.push(listener)
    else this.#listeners = [listener]
  }
}

export class AbortError extends Error {
  override readonly name = 'AbortError'

  constructor(message = 'The operation was aborted.') {
    super(message)
  }
}
