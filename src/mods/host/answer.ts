import type { Cancel } from '../../chain/cancel.ts'
import { Future } from '../../chain/future.ts'
import type { Scope } from '../../chain/hook.ts'
import type { Fields } from '../../events/data.ts'
import { toPlain } from '../copy.ts'
import type { Arrival, Core } from '../session.ts'
import type { Line } from '../wire/peer.ts'

export function toPromise<T>(future: Future<T>): Promise<T> {
  return new Promise((resolve, reject) =>
    future.onSettled(({ state, value, error }) =>
      state === 'resolved' ? resolve(value as T) : reject(error),
    ),
  )
}

/** An arrival that makes its signal only if the core asks for it. */
export class LazyArrival implements Arrival {
  readonly #source: Cancel | AbortSignal | undefined
  #signal: AbortSignal | undefined

  constructor(
    readonly event: string,
    readonly input: Fields,
    readonly scope: Scope,
    source: Cancel | AbortSignal | undefined,
  ) {
    this.#source = source
  }

  get signal(): AbortSignal {
    if (this.#source instanceof AbortSignal) return this.#source
    if (!this.#signal) {
      const controller = new AbortController()
      this.#source?.onAbort(() => controller.abort())
      this.#signal = controller.signal
    }
    return this.#signal
  }
}

export function isAsyncIterable(value: unknown): value is AsyncGenerator {
  return typeof value === 'object' && value !== null && Symbol.asyncIterator in value
}

/** Runs a core for the sandbox. `raw` has what it gave as it gave it, and `plain` what can cross. */
export function answer(core: Core, arrival: Arrival, line: Line): { raw: Promise<unknown>; plain: Future } {
  const plain = new Future()
  const raw = run(core, arrival, line)
  raw.then(
    value => plain.follow(Future.of(() => toPlain(value))),
    error => plain.reject(error),
  )
  return { raw, plain }
}

async function run(core: Core, arrival: Arrival, { sink, cancel }: Line): Promise<unknown> {
  // A cancellation that was sent together with the request is read first.
  await undefined
  if (cancel.isAborted) return undefined
  const source = await core(arrival)
  if (!sink || !isAsyncIterable(source)) return source
  try {
    for (;;) {
      const { done, value } = await source.next()
      if (done) return value
      await toPromise(sink(toPlain(value)))
    }
  } finally {
    await source.return(undefined)
  }
}
