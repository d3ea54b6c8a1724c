import { namedError } from './errors.ts'

interface AbortEvent {
  readonly type: 'abort'
  readonly target: unknown
  readonly currentTarget: unknown
}

type Callback = (event: AbortEvent) => void
type Listener = Callback | { handleEvent: Callback }

export function abortGlobals(): Record<string, unknown> {
  let abort: (signal: AbortSignal, reason: unknown) => void

  class AbortSignal {
    onabort: Callback | null = null
    #aborted = false
    #reason: unknown
    #listeners: Set<Listener> | undefined

    static {
      abort = (signal, reason) => signal.#abort(reason)
    }

    static abort(reason?: unknown): AbortSignal {
      const signal = new AbortSignal()
      signal.#abort(reason)
      return signal
    }

    static any(signals: Iterable<AbortSignal>): AbortSignal {
      const sources = [...signals]
      const first = sources.find(source => source.aborted)
      if (first) return AbortSignal.abort(first.reason)
      const signal = new AbortSignal()
      for (const source of sources) source.addEventListener('abort', () => signal.#abort(source.reason))
      return signal
    }

    get aborted(): boolean {
      return this.#aborted
    }

    get reason(): unknown {
      return this.#reason
    }

    get [Symbol.toStringTag](): string {
      return 'AbortSignal'
    }

    throwIfAborted(): void {
      if (this.#aborted) throw this.#reason
    }

    addEventListener(type: string, listener: Listener | null, options?: { signal?: AbortSignal }): void {
      if (type !== 'abort' || !listener || options?.signal?.aborted) return
      this.#listeners ??= new Set()
      this.#listeners.add(listener)
      options?.signal?.addEventListener('abort', () => this.removeEventListener(type, listener))
    }

    removeEventListener(type: string, listener: Listener): void {
      if (type === 'abort') this.#listeners?.delete(listener)
    }

    #abort(reason: unknown = namedError('AbortError', 'The operation was aborted.')): void {
      if (this.#aborted) return
      this.#aborted = true
      this.#reason = reason
      if (this.onabort) this.#notify(this.onabort)
      for (const listener of [...(this.#listeners ?? [])]) {
        if (this.#listeners?.delete(listener)) this.#notify(listener)
      }
    }

    #notify(listener: Listener): void {
      const event = { type: 'abort', target: this, currentTarget: this } as const
      try {
        if (typeof listener === 'function') listener.call(this, event)
        else listener.handleEvent(event)
      } catch (error) {
        // As on the web, the other listeners still run and the error surfaces as unhandled.
        Promise.reject(error)
      }
    }
  }

  class AbortController {
    readonly #signal = new AbortSignal()

    get signal(): AbortSignal {
      return this.#signal
    }

    get [Symbol.toStringTag](): string {
      return 'AbortController'
    }

    abort(reason?: unknown): void {
      abort(this.#signal, reason)
    }
  }

  return { AbortController, AbortSignal }
}
