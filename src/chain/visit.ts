import { type Fields, messageOf } from '../events/data.ts'
import { BUDGETS } from '../events/limits.ts'
import type { Tier } from '../events/origin.ts'
import { unjudged } from '../events/unjudged.ts'
import { Cancel } from './cancel.ts'
import type { Descent } from './dispatch.ts'
import { failureProblem } from './failure.ts'
import { Future, type Routine, start } from './future.ts'
import type { Callback, Hook } from './hook.ts'
import type { Matcher } from './matcher.ts'
import { Pipe, type Sink } from './pipe.ts'
import { Overrun } from './task.ts'
import { Turn } from './turn.ts'

/** One call of `next`. At a streaming event it runs only once its pipe is read. */
export class Call {
  readonly cancel = new Cancel()
  readonly pipe: Pipe | undefined
  readonly result: Future
  descent: Descent | undefined

  constructor(
    readonly visit: Visit,
    readonly input: Fields,
    readonly tier: Tier | undefined,
  ) {
    this.pipe = visit.descent.sink && new Pipe(sink => this.#descend(sink), this.cancel)
    this.result = this.pipe?.result ?? new Future()
  }

  /** Runs it to its end, with any chunks flowing past the hook. */
  finish(): Future {
    const { sink } = this.visit.descent
    if (this.pipe && sink) return this.pipe.drainTo(sink)
    if (!this.descent) this.result.follow(this.#descend(undefined))
    return this.result
  }

  #descend(sink: Sink | undefined): Future {
    const { visit, tier } = this
    this.descent = visit.descent.beneath(visit, this.cancel, sink, tier)
    return this.descent.run(visit.index + 1, this.input)
  }
}

/** What stood as a failed hook's result. */
export type Recovery = 'caught' | 'closed' | 'kept' | 'skipped'

/** One hook's part in one descent: it runs, and if it fails, something else stands in its place. */
export class Visit {
  readonly result = new Future()
  readonly calls: Call[] = []
  /** The hook's own turn, then those of the handlers that were asked. */
  readonly turns: Turn[] = []
  /** Set when the hook failed, rather than let a rejection from beneath pass. */
  failure: { readonly error: unknown } | undefined
  recovery: Recovery | undefined

  constructor(
    readonly descent: Descent,
    readonly index: number,
    readonly hook: Hook,
    readonly input: Fields,
  ) {}

  get lastCall(): Call | undefined {
    return this.calls[this.calls.length - 1]
  }

  run(untested: Matcher | undefined): Future {
    const { hook, descent } = this
    const turn = new Turn(this, descent.dispatch.row.budgetMs ?? BUDGETS.hookMs, untested)
    this.turns.push(turn)
    descent.cancel.onAbort(() => this.#abort())
    turn.outcome.onSettled(({ state, value, error }) => {
      if (turn.mismatch) this.#passOver(turn.mismatch)
      else if (state === 'resolved') this.#end(Future.resolved(value))
      else start(this.#recover(error, turn)).onSettled(outcome => this.#end(outcome))
    })
    if (hook.link.isQuarantined) turn.outcome.reject(new Error('Its plugin crashed the sandbox three times.'))
    else hook.body.run(turn)
    return this.result
  }

  call(input: Fields, tier?: Tier): Call {
    const call = new Call(this, input, tier)
    this.calls.push(call)
    if (this.descent.cancel.isAborted) call.cancel.abort()
    return call
  }

  #passOver(mismatch: NonNullable<Turn['mismatch']>): void {
    const { descent, hook, input } = this
    descent.visit = undefined
    descent.misses.push({ hook, input, mismatch })
    this.result.follow(descent.run(this.index + 1, input))
  }

  *#recover(error: unknown, turn: Turn): Routine<unknown> {
    const { dispatch, cancel } = this.descent
    if (cancel.isAborted) throw error
    if (!this.calls.some(call => call.result.state === 'rejected' && call.result.error === error)) {
      this.failure = { error }
    }
    const wasCalled = this.calls.length > 0
    if (this.lastCall && !this.lastCall.pipe) yield this.lastCall.finish()

    for (const handler of this.hook.link.isQuarantined ? [] : this.#handlers()) {
      const answer = yield* this.#ask(handler, error)
      if (answer) return this.#stand('caught', answer.value)
    }
    if (dispatch.row.refusal && this.#failsClosed(turn)) {
      const reason = unjudged(dispatch.event, messageOf(error), this.hook.link.name)
      return this.#stand('closed', dispatch.row.refusal.make(reason))
    }
    this.#stand(wasCalled ? 'kept' : 'skipped', undefined)
    return yield* (this.lastCall ?? this.call(this.input)).finish()
  }

  /** Those of this hook and, if it failed itself, of the same plugin's hooks around it. Outermost first. */
  #handlers(): Callback[] {
    const handlers: Callback[] = []
    let visit: Visit | undefined = this
    while (visit?.hook.link === this.hook.link) {
      if (visit.hook.handler) handlers.unshift(visit.hook.handler)
      visit = this.failure && visit.descent.above
    }
    return handlers
  }

  *#ask(handler: Callback, error: unknown): Routine<{ value: unknown } | undefined> {
    const kind = error instanceof Overrun ? 'timeout' : 'throw'
    const caught = { kind, message: messageOf(error), budget: BUDGETS.catchMs } as const
    const turn = new Turn(this, BUDGETS.catchMs, undefined, caught)
    this.turns.push(turn)
    handler.run(turn)
    yield turn.outcome
    return turn.outcome.state === 'resolved' ? { value: turn.outcome.value } : undefined
  }

  #failsClosed(turn: Turn): boolean {
    const { link } = this.hook
    if (!this.failure) return false
    if (link.isQuarantined && this.#handlers().length > 0) return true
    return link.failsClosed || (turn.isStranded && this.failure.error instanceof Overrun)
  }

  #stand(recovery: Recovery, value: unknown): unknown {
    this.recovery = recovery
    if (this.failure) this.descent.dispatch.onFailure?.(this, this.failure.error)
    if (this.failure) this.descent.dispatch.report(failureProblem(this, this.failure.error))
    return value
  }

  #end(outcome: Future): void {
    for (const call of this.calls) if (call.result.state === 'pending') call.cancel.abort()
    this.result.follow(outcome)
  }

  #abort(): void {
    for (const turn of this.turns) if (!turn.isOver) turn.signal.abort()
    for (const call of this.calls) if (call.result.state === 'pending') call.cancel.abort()
  }
}
