import { isDeepStrictEqual } from 'node:util'
import { type Fields, isFields } from '../events/data.ts'
import type { Origin, Tier } from '../events/origin.ts'
import type { EventRow } from '../events/row.ts'
import { rewriteError, shapeError } from '../events/shape.ts'
import { ContractError } from './failure.ts'
import type { Future } from './future.ts'
import type { Link, Scope } from './hook.ts'
import { findMismatch, type Matcher, type Mismatch } from './matcher.ts'
import { Task } from './task.ts'
import type { Call, Visit } from './visit.ts'

/** `next.error`. */
export interface Caught {
  readonly kind: 'throw' | 'timeout'
  readonly message: string
  readonly budget: number
}

/** One run of a hook or of a `.catch` handler. It checks all that the function hands to the chain. */
export class Turn extends Task {
  /** Set when a regular expression in the matcher turned the event away. */
  mismatch: Mismatch | undefined
  /** `next.called`. */
  readonly wasCalled: boolean
  readonly #row: EventRow

  constructor(
    readonly visit: Visit,
    budgetMs: number,
    readonly untested: Matcher | undefined,
    /** Set in a handler. */
    readonly caught: Caught | undefined = undefined,
  ) {
    super(budgetMs, visit.descent.dispatch.deadline)
    this.#row = visit.descent.dispatch.row
    this.wasCalled = visit.calls.length > 0
  }

  override scopeOf(origin: Origin): Scope {
    const { descent, hook } = this.visit
    return { ...super.scopeOf(origin), stack: [...descent.dispatch.scope.stack, hook.id] }
  }

  /** Finishes the test of the matcher. To be called under the budget, before the function. */
  isMatch(): boolean {
    this.mismatch = this.untested && findMismatch(this.untested.fields, this.visit.input)
    return !this.mismatch
  }

  /** Notes a call of `next`, without running it. In a handler, there is one call and it replays. */
  next(input: unknown, tier?: Tier): Call {
    const { visit } = this
    if (this.isOver) throw new ContractError('next() was called after its hook had settled.')
    if (this.caught && visit.lastCall) return visit.lastCall
    if (tier !== undefined && !mayBypass(visit.hook.link, tier)) {
      throw new ContractError(`A ${visit.hook.link.tier} plugin cannot continue at the tier ${tier}.`)
    }
    return visit.call(input === visit.input ? visit.input : this.#checkRewrite(input), tier)
  }

  /** Passes a yielded chunk upward. The future settles when the next one is wanted. */
  write(chunk: unknown): Future<void> {
    const { sink } = this.visit.descent
    const flaw = this.#row.chunk && shapeError(this.#row.chunk, chunk)
    if (!sink) throw new ContractError('It is a generator, but this event does not stream.')
    if (flaw) throw new ContractError(`It yielded a malformed chunk: ${flaw}`)
    return sink(chunk)
  }

  /** The result that the function's return value stands for. */
  checkResult(value: unknown): unknown {
    const last = this.visit.lastCall
    if (last?.result.state === 'resolved') {
      // A generator that read a stream out need not repeat its result.
      const isImplied = value === undefined && last.pipe !== undefined && !this.caught
      if (isImplied || value === last.result.value) return last.result.value
    }
    if (value === undefined) throw new ContractError('It returned nothing.')
    const flaw = shapeError(this.#row.result, value)
    if (flaw) throw new ContractError(`It returned a wrong shape: ${flaw}`)
    return value
  }

  #checkRewrite(given: unknown): Fields {
    if (!isFields(given)) throw new ContractError('next() takes the event, as in next(e).')
    const original = this.visit.input
    let input = given
    if (this.#row.isSealed && !isDeepStrictEqual(input, original)) {
      throw new ContractError('next() was given a changed event, and all of this one is pinned.')
    }
    for (const key of this.#row.restored ?? []) {
      if (input[key] === undefined && original[key] !== undefined) input = { ...input, [key]: original[key] }
    }
    const changed = this.#row.pinned?.find(key => !isDeepStrictEqual(input[key], original[key]))
    if (changed)
      throw new ContractError(`next() was given an event whose \`${changed}\`, which is pinned, was changed.`)
    // A call is checked at its bottom, and fails there. Skipping the hook would send what it meant to change.
    const flaw = this.#row.kind !== 'call' && rewriteError(this.#row.input, input, original)
    if (flaw) throw new ContractError(`next() was given a wrong shape: ${flaw}`)
    return input
  }
}

export function mayBypass({ tier }: Pick<Link, 'tier'>, target: unknown): boolean {
  if (tier === 'append') return target === 'core'
  return tier === 'prepend' && ['user', 'append', 'builtin', 'core'].includes(target as string)
}
