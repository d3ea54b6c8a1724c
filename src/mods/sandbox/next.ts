import { performance } from 'node:perf_hooks'
import { ContractError } from '../../chain/failure.ts'
import { isPattern, selects } from '../../chain/patterns.ts'
import { traceBeneath } from '../../chain/trace.ts'
import type { Turn } from '../../chain/turn.ts'
import { type Fields, isFields } from '../../events/data.ts'
import type { Tier } from '../../events/origin.ts'
import { setOwn, toPlain } from '../copy.ts'
import type { Convert, Realm } from './realm.ts'

/** The traps of a hook's `next`. A proxy makes its members cost nothing until they are read. */
export class Next implements ProxyHandler<() => void> {
  #signal: AbortSignal | undefined

  constructor(
    readonly realm: Realm,
    readonly turn: Turn,
    /** The hook's own copy of the event. */
    readonly e: Fields,
    readonly importResult: Convert,
    readonly givesStream: boolean,
  ) {}

  apply(_target: unknown, _this: unknown, args: unknown[]): unknown {
    return this.#call(args[0], undefined)
  }

  get(target: () => void, key: string | symbol): unknown {
    const { realm, turn } = this
    const { event, scope } = turn.visit.descent.dispatch
    switch (key) {
      case 'event':
        return event
      case 'origin':
        return realm.importFrozen(scope.origin)
      case 'error':
        return realm.importFrozen(turn.caught)
      case 'called':
        return turn.caught && turn.wasCalled
      case 'trace':
        return realm.importFrozen(traceBeneath(turn.visit))
      case 'budget':
        return realm.importFrozen(this.#budget())
      case 'signal':
        this.#signal ??= realm.signal(turn, turn.signal)
        return this.#signal
      case 'to':
        return realm.expose((e: unknown, tier: Tier) => this.#call(e, tier))
      case 'is':
        return realm.expose((pattern: unknown) => {
          if (!isPattern(pattern))
            throw new ContractError(`next.is() was given ${pattern}, which is no pattern.`)
          return selects(pattern, event)
        })
      default:
        return Reflect.get(target, key)
    }
  }

  #budget(): { ms: number; remainingMs: number } {
    const { budgetMs, deadline, spentMs } = this.turn
    const now = performance.now()
    const remainingMs = Math.max(0, this.turn.remainingMs(now))
    return { ms: Math.min(budgetMs, Math.max(0, Math.ceil(deadline - now + spentMs))), remainingMs }
  }

  #call(given: unknown, tier: Tier | undefined): unknown {
    const { realm, turn, importResult } = this
    let call: ReturnType<Turn['next']>
    try {
      call = turn.next(this.#export(given), tier)
    } catch (error) {
      if (this.givesStream) throw realm.importError(error)
      return realm.rejected(error)
    }
    // Leaving a stream early does not close it: if the hook is failing, the rest still flows past it.
    if (this.givesStream && call.pipe) return realm.stream(() => turn, call.pipe, importResult)
    try {
      return realm.promise(turn, () => call.finish(), importResult)
    } catch (error) {
      throw realm.importError(error)
    }
  }

  /** Copies only the fields that the hook changed. The others are frozen, so their originals still hold. */
  #export(given: unknown): unknown {
    const { e } = this
    const original = this.turn.visit.input
    if (given === e) return original
    if (!isFields(given) || !isFields(e)) return toPlain(given, true)
    const input: Record<string, unknown> = {}
    for (const key of Object.keys(Object.freeze(given))) {
      const value = given[key]
      if (typeof value === 'function') continue
      setOwn(input, key, value === e[key] && Object.hasOwn(e, key) ? original[key] : toPlain(value, true))
    }
    return input
  }
}
