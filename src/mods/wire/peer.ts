import { AbortError, Cancel } from '../../chain/cancel.ts'
import { Future } from '../../chain/future.ts'
import type { Sink } from '../../chain/pipe.ts'
import { messageOf } from '../../events/data.ts'

/** What one side answers: each method's payload and result. */
export type Methods<T> = { [Name in keyof T]: (payload: never) => unknown }
type PayloadOf<Method> = Method extends (payload: infer Payload) => unknown ? Payload : never
type ResultOf<Method> = Method extends (payload: never) => infer Result ? Result : never

export interface Line {
  readonly cancel: Cancel
  /** Present when the asker wants a stream. */
  readonly sink: Sink | undefined
}

export type Handlers<T> = {
  readonly [Name in keyof T]: (
    payload: PayloadOf<T[Name]>,
    line: Line,
  ) => ResultOf<T[Name]> | Future<ResultOf<T[Name]>>
}

export type Frame =
  | readonly [kind: 'ask' | 'stream' | 'tell', id: number, payload: unknown, method: string]
  | readonly [kind: 'chunk' | 'done', id: number, value: unknown]
  | readonly [kind: 'fail', id: number, message: string]
  | readonly [kind: 'more' | 'cancel', id: number]

/** Either end of the conversation between host and sandbox: requests, streams with back-pressure, cancellation. */
export class Peer<Ours extends Methods<Ours>, Theirs extends Methods<Theirs>> {
  readonly #asked = new Map<number, { readonly answer: Future; readonly sink: Sink | undefined }>()
  readonly #serving = new Map<number, { readonly cancel: Cancel; wanted?: Future<void> }>()
  #lastId = 0
  #ended: Error | undefined

  constructor(
    readonly send: (frame: Frame) => void,
    readonly handlers: Handlers<Ours>,
  ) {}

  tell<Name extends keyof Theirs & string>(method: Name, payload: PayloadOf<Theirs[Name]>): void {
    if (!this.#ended) this.send(['tell', 0, payload, method])
  }

  ask<Name extends keyof Theirs & string>(
    method: Name,
    payload: PayloadOf<Theirs[Name]>,
    { cancel, sink }: Partial<Line> = {},
  ): Future<ResultOf<Theirs[Name]>> {
    if (this.#ended || cancel?.isAborted) return Future.rejected(this.#ended ?? new AbortError())
    const id = ++this.#lastId
    const answer = new Future()
    this.#asked.set(id, { answer, sink })
    this.send([sink ? 'stream' : 'ask', id, payload, method])
    cancel?.onAbort(() => this.#withdraw(id, new AbortError()))
    return answer as Future<ResultOf<Theirs[Name]>>
  }

  receive(frame: Frame): void {
    const [kind, id] = frame
    if (kind === 'ask' || kind === 'stream' || kind === 'tell') this.#serve(frame)
    else if (kind === 'cancel') this.#serving.get(id)?.cancel.abort()
    else if (kind === 'more') this.#serving.get(id)?.wanted?.resolve()
    else if (kind === 'chunk') this.#takeChunk(id, frame[2])
    else {
      const asked = this.#asked.get(id)
      this.#asked.delete(id)
      if (kind === 'done') asked?.answer.resolve(frame[2])
      else asked?.answer.reject(new Error(frame[2] as string))
    }
  }

  /** The other side is gone. */
  end(error: Error): void {
    this.#ended = error
    for (const { answer } of this.#asked.values()) answer.reject(error)
    for (const { cancel } of this.#serving.values()) cancel.abort()
    this.#asked.clear()
  }

  #withdraw(id: number, error: unknown): void {
    const asked = this.#asked.get(id)
    if (!asked) return
    this.#asked.delete(id)
    this.send(['cancel', id])
    asked.answer.reject(error)
  }

  #takeChunk(id: number, chunk: unknown): void {
    this.#asked
      .get(id)
      ?.sink?.(chunk)
      .onSettled(({ state, error }) =>
        state === 'resolved' ? this.send(['more', id]) : this.#withdraw(id, error),
      )
  }

  #serve([kind, id, payload, method]: Frame): void {
    const handler = this.handlers[method as keyof Ours] as (payload: unknown, line: Line) => unknown
    const cancel = new Cancel()
    if (kind === 'tell') return void handler(payload, { cancel, sink: undefined })

    const serving: { cancel: Cancel; wanted?: Future<void> } = { cancel }
    const sink: Sink = chunk => {
      if (cancel.isAborted) return Future.rejected(new AbortError())
      serving.wanted = new Future()
      this.send(['chunk', id, chunk])
      return serving.wanted
    }
    this.#serving.set(id, serving)
    cancel.onAbort(() => {
      this.#serving.delete(id)
      serving.wanted?.reject(new AbortError())
    })
    Future.of(() => handler(payload, { cancel, sink: kind === 'stream' ? sink : undefined })).onSettled(
      ({ state, value, error }) => {
        if (this.#serving.delete(id))
          this.send(state === 'resolved' ? ['done', id, value] : ['fail', id, messageOf(error)])
      },
    )
  }
}
