import { onAbort } from '../system/abort.ts'
import type { Call } from './answers.ts'

/** The calls that a session is still answering, so that its end can abort them and wait for them. */
export class Calls {
  readonly #pending = new Map<AbortController, unknown>()
  #isClosed = false

  /** Runs `answer` with a signal that also aborts at `close`. */
  async run(call: Call, answer: (call: Call) => unknown): Promise<unknown> {
    const { controller, release } = this.#begin(call)
    try {
      const work = answer({ ...call, signal: controller.signal })
      this.#pending.set(controller, work)
      return await work
    } finally {
      release()
    }
  }

  /** `run` for an answer that streams. */
  async *stream(call: Call, answer: (call: Call) => AsyncGenerator): AsyncGenerator {
    const { controller, release } = this.#begin(call)
    try {
      return yield* answer({ ...call, signal: controller.signal })
    } finally {
      release()
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true
    for (const controller of this.#pending.keys()) controller.abort(sessionEnded())
    await Promise.allSettled(this.#pending.values())
  }

  #begin({ signal }: Call): { controller: AbortController; release(): void } {
    if (this.#isClosed) throw sessionEnded()
    const controller = new AbortController()
    const forget = onAbort(signal, () => controller.abort(signal.reason))
    this.#pending.set(controller, undefined)
    return {
      controller,
      release: (): void => {
        forget()
        this.#pending.delete(controller)
      },
    }
  }
}

function sessionEnded(): Error {
  return new Error('The session has ended.')
}
