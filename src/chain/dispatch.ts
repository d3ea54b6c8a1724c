import { performance } from 'node:perf_hooks'
import type { Fields } from '../events/data.ts'
import { isManaged, TIERS, type Tier } from '../events/origin.ts'
import type { Report } from '../events/problem.ts'
import type { EventRow } from '../events/row.ts'
import type { Cancel } from './cancel.ts'
import { bypassProblem } from './failure.ts'
import { Future } from './future.ts'
import type { Hook, Link, Scope } from './hook.ts'
import { findMismatch, type Matcher, type Mismatch, withOwner } from './matcher.ts'
import type { Sink } from './pipe.ts'
import type { Task } from './task.ts'
import { Visit } from './visit.ts'

/** Answers beneath the last hook, with a value or a future. */
export type Bottom = (input: Fields, descent: Descent) => unknown

/** One event on its way through the hooks. */
export interface Dispatch {
  readonly event: string
  readonly row: EventRow
  /** Outermost first. */
  readonly hooks: readonly Hook[]
  readonly scope: Scope
  readonly bottom: Bottom
  /** The task whose `$` call this is. */
  readonly caller: Task | undefined
  readonly report: Report
  /** Hears what a failed hook threw, which a report has only as text. */
  readonly onFailure: ((visit: Visit, error: unknown) => void) | undefined
  readonly skipsUsers: boolean
  /** When the time that all its hooks share ends, on the clock of `performance.now`. */
  readonly deadline: number
}

/** A `next.to` above. */
export interface Bypass {
  readonly by: Link
  readonly to: Tier
}

/** A hook that a descent passed without running it. */
export type Miss = { readonly hook: Hook; readonly input: Fields } & (
  | { readonly mismatch: Mismatch }
  | { readonly bypass: Bypass }
  | { readonly unheard: string }
)

/** One trip down the chain: the first, or one call of `next`. It ends at the first hook that matches, or at the bottom. */
export class Descent {
  readonly misses: Miss[] = []
  visit: Visit | undefined
  /** Set when it reached the bottom. */
  landing: { readonly input: Fields; readonly result: Future; ms: number } | undefined

  constructor(
    readonly dispatch: Dispatch,
    readonly cancel: Cancel,
    readonly sink: Sink | undefined,
    readonly above: Visit | undefined = undefined,
    readonly bypasses: readonly Bypass[] = [],
  ) {}

  /** The trip that a call of `next`, or of `next.to`, makes from `visit`. */
  beneath(visit: Visit, cancel: Cancel, sink: Sink | undefined, to: Tier | undefined): Descent {
    const bypasses = to ? [...this.bypasses, { by: visit.hook.link, to }] : this.bypasses
    return new Descent(this.dispatch, cancel, sink, visit, bypasses)
  }

  run(from: number, input: Fields): Future {
    const { hooks, row } = this.dispatch
    for (let index = from; index < hooks.length; index++) {
      const hook = hooks[index] as Hook
      const matcher = isForOwner(row, hook, this.dispatch.event)
        ? withOwner(hook.matcher, hook.link.name, input)
        : hook.matcher
      const miss = this.#whyNot(hook, matcher, input)
      if (miss) {
        this.misses.push(miss)
        if ('bypass' in miss) this.dispatch.report(bypassProblem(this.dispatch.event, hook, miss.bypass.by))
        continue
      }
      this.visit = new Visit(this, index, hook, input)
      return this.visit.run(matcher?.hasRegExp ? matcher : undefined)
    }
    return this.#land(input)
  }

  #whyNot(hook: Hook, matcher: Matcher | undefined, input: Fields): Miss | undefined {
    const unheard = whyUnheard(this.dispatch, hook)
    if (unheard) return { hook, input, unheard }
    const mismatch = matcher && findMismatch(matcher.fields, input, true)
    if (mismatch) return { hook, input, mismatch }
    for (const bypass of this.bypasses) if (passesBy(bypass, hook.link)) return { hook, input, bypass }
    return undefined
  }

  #land(input: Fields): Future {
    const startedAt = performance.now()
    const result = Future.of(() => this.dispatch.bottom(input, this))
    const landing = { input, result, ms: 0 }
    this.landing = landing
    result.onSettled(() => {
      landing.ms = performance.now() - startedAt
    })
    return result
  }
}

/** A glob with no matcher is there to hear everything, whoever owns it. */
function isForOwner({ isOwned }: EventRow, { matcher, pattern }: Hook, event: string): boolean {
  return isOwned === true && (matcher !== undefined || pattern === event)
}

function whyUnheard({ scope, skipsUsers }: Dispatch, { id, link }: Hook): string | undefined {
  if (scope.stack.includes(id)) return 'the event comes from a call made inside this hook'
  if (scope.deaf === link.name) return "the event comes from this plugin's own code outside its hooks"
  if (link.tier !== 'user') return undefined
  if (skipsUsers) return "managed settings keep this event from users' mods"
  return isManaged(scope.origin.tier) ? "users' mods do not hear a managed plugin's calls" : undefined
}

/** `user` passes the other prepend plugins; a deeper target passes the whole tiers in between. */
function passesBy({ by, to }: Bypass, link: Link): boolean {
  if (to === 'user') return link.tier === 'prepend' && link !== by
  const rank = TIERS.indexOf(link.tier)
  return TIERS.indexOf(by.tier) < rank && rank < TIERS.indexOf(to)
}
