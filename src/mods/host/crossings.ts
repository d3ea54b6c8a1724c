import { Cancel } from '../../chain/cancel.ts'
import { Future } from '../../chain/future.ts'
import type { Scope } from '../../chain/hook.ts'
import { Pipe, type Sink } from '../../chain/pipe.ts'
import type { Fields } from '../../events/data.ts'
import { ENGINE } from '../../events/origin.ts'
import { LoadError, problem } from '../../events/problem.ts'
import { rowOf } from '../../events/table.ts'
import { unjudged } from '../../events/unjudged.ts'
import { LimitError, toPlain } from '../copy.ts'
import type { DispatchOptions } from '../session.ts'
import type { Line } from '../wire/peer.ts'
import type { EngineHost, EngineSandbox } from '../wire/protocol.ts'
import { answer, isAsyncIterable, LazyArrival, toPromise } from './answer.ts'
import { SandboxCrash } from './process.ts'
import type { RemoteSession } from './remote-session.ts'

const FROM_ENGINE: Scope = { origin: ENGINE, stack: [] }

/** A dispatch of the host's that is in the sandbox. */
interface Ticket {
  readonly event: string
  readonly input: Fields
  readonly options: DispatchOptions
  readonly cancel: Cancel
  /** What its core gave, by the number of the arrival. */
  readonly answers: Promise<unknown>[]
}

/** A session's events on their way into the sandbox, and back to the host at the bottom of the chain. */
export class Crossings {
  readonly #tickets = new Map<number, Ticket>()
  #lastTicket = 0

  constructor(readonly session: RemoteSession) {}

  dispatch(event: string, input: Fields, options: DispatchOptions): unknown {
    return this.session.hears(event)
      ? this.#cross(event, input, options, new Cancel())
      : runCore(event, input, options)
  }

  async *chunks(event: string, input: Fields, options: DispatchOptions): AsyncGenerator<unknown, unknown> {
    if (!this.session.hears(event)) {
      const source = await runCore(event, input, options)
      return isAsyncIterable(source) ? yield* source : source
    }
    const cancel = new Cancel()
    const pipe = new Pipe(sink => fromPromise(this.#cross(event, input, options, cancel, sink)), cancel)
    try {
      for (;;) {
        const { done, value } = await toPromise(pipe.read())
        if (done) return value
        yield value
      }
    } finally {
      cancel.abort()
    }
  }

  arrive({ ticket, number, input }: Parameters<EngineHost['arrive']>[0], line: Line): Future {
    const held = this.#tickets.get(ticket)
    if (!held) throw new Error('The event is over.')
    // The sandbox's own word of an abort would come too late to keep a tool from starting.
    held.cancel.onAbort(() => line.cancel.abort())
    const { core, scope = FROM_ENGINE } = held.options
    const { raw, plain } = answer(
      core,
      new LazyArrival(held.event, input ?? held.input, scope, line.cancel),
      line,
    )
    held.answers[number] = raw
    return plain
  }

  serve({ event, input, scope }: Parameters<EngineHost['serve']>[0], line: Line): Future {
    return answer(this.session.options.serve, new LazyArrival(event, input, scope, line.cancel), line).plain
  }

  abortAll(): void {
    for (const { cancel } of this.#tickets.values()) cancel.abort()
  }

  async #cross(
    event: string,
    input: Fields,
    options: DispatchOptions,
    cancel: Cancel,
    sink?: Sink,
  ): Promise<unknown> {
    const { signal, scope, notes, skipsUsers, boundMs } = options
    const ticket = ++this.#lastTicket
    const answers: Promise<unknown>[] = []
    const abort = (): void => cancel.abort()
    signal?.throwIfAborted()
    signal?.addEventListener('abort', abort)
    this.#tickets.set(ticket, { event, input, options, cancel, answers })

    let reply: ReturnType<EngineSandbox['dispatch']>
    try {
      const { process } = (!this.session.isClosed && this.session.connection) || (await this.session.ready())
      const wantsNotes = notes !== undefined
      const request = {
        session: this.session.id,
        ticket,
        event,
        input: toPlain(input),
        scope,
        wantsNotes,
        skipsUsers,
        boundMs,
      }
      reply = await process.hold(process.peer.ask('dispatch', request, { cancel, sink }))
    } catch (error) {
      signal?.throwIfAborted()
      if (this.session.isClosed) throw new Error('The session has ended.')
      return this.#refuse(event, error, options)
    } finally {
      this.#tickets.delete(ticket)
      signal?.removeEventListener('abort', abort)
    }

    notes?.steps.push(...(reply.notes?.steps ?? []))
    notes?.problems.push(...(reply.notes?.problems ?? []))
    // The core's own value or error, rather than a copy of it.
    const echoed = reply.echo === undefined ? undefined : await answers[reply.echo]
    if (reply.error !== undefined) throw new Error(reply.error)
    return reply.echo === undefined ? reply.outcome : echoed
  }

  /** An event that no hook could judge is refused where it can be, and fails otherwise. */
  #refuse(event: string, error: unknown, { notes }: DispatchOptions): unknown {
    if (error instanceof LimitError) {
      const tooLarge = problem(
        'event-too-large',
        { plugin: '', file: '', line: 0 },
        `${event}: ${error.message}`,
      )
      this.session.options.report(tooLarge)
      notes?.problems.push(tooLarge)
    } else if (error instanceof SandboxCrash && this.session.lastCrash)
      notes?.problems.push(this.session.lastCrash)
    else if (!(error instanceof LoadError)) throw error
    const refusal = rowOf(event)?.refusal
    if (!refusal) throw error
    return refusal.make(unjudged(event, error.message))
  }
}

function runCore(
  event: string,
  input: Fields,
  { core, scope = FROM_ENGINE, signal }: DispatchOptions,
): unknown {
  signal?.throwIfAborted()
  return core(new LazyArrival(event, input, scope, signal))
}

function fromPromise(promise: Promise<unknown>): Future {
  const future = new Future()
  promise.then(
    value => future.resolve(value),
    error => future.reject(error),
  )
  return future
}
