import { AbortError, Cancel } from './cancel.ts'
import { Future } from './future.ts'

/** Takes a stream's chunks. The future settles when it wants the next one. */
export type Sink = (chunk: unknown) => Future<void>

/** Turns work that writes to a sink into a stream that is read. The work starts at the first read. */
export class Pipe {
  readonly result = new Future()
  readonly cancel: Cancel
  #open: ((sink: Sink) => Future) | undefined
  #reader: Future<IteratorResult<unknown>> | undefined
  /** Chunks written and not yet asked past. A writer that waits its turn leaves at most one. */
  readonly #unread: { chunk: unknown; wanted: Future<void> }[] = []
  #lastRead: Future<void> | undefined
  #outlet: Sink | undefined

  constructor(open: (sink: Sink) => Future, cancel = new Cancel()) {
    this.#open = open
    this.cancel = cancel
    this.result.onSettled(() => this.#feed())
    cancel.onAbort(() => this.#release())
  }

  read(): Future<IteratorResult<unknown>> {
    const reader = new Future<IteratorResult<unknown>>()
    this.#reader = reader
    this.#resume()
    this.#feed()
    return reader
  }

  /** Sends all that is still to come to `sink`. */
  drainTo(sink: Sink): Future {
    this.#outlet = sink
    for (const { chunk, wanted } of this.#unread.splice(0)) wanted.follow(sink(chunk))
    this.#resume()
    return this.result
  }

  #resume(): void {
    const open = this.#open
    const lastRead = this.#lastRead
    this.#open = this.#lastRead = undefined
    if (open) this.result.follow(open(chunk => this.#write(chunk)))
    else lastRead?.resolve()
  }

  #write(chunk: unknown): Future<void> {
    if (this.cancel.isAborted) return Future.rejected(new AbortError('The stream was closed.'))
    if (this.#outlet) return this.#outlet(chunk)
    const wanted = new Future<void>()
    this.#unread.push({ chunk, wanted })
    this.#feed()
    return wanted
  }

  #feed(): void {
    const reader = this.#reader
    if (!reader) return
    const written = this.#unread.shift()
    if (!written && this.result.state === 'pending') return
    this.#reader = undefined
    this.#lastRead = written?.wanted
    if (written) reader.resolve({ done: false, value: written.chunk })
    else reader.follow(this.result.map(value => ({ done: true, value })))
  }

  /** Tells a writer that is waiting its turn that the turn will not come. */
  #release(): void {
    const closed = new AbortError('The stream was closed.')
    this.#lastRead?.reject(closed)
    for (const { wanted } of this.#unread.splice(0)) wanted.reject(closed)
  }
}
