import type { Callback } from '../../chain/hook.ts'
import type { Turn } from '../../chain/turn.ts'
import type { Fields } from '../../events/data.ts'
import { problem } from '../../events/problem.ts'
import { isUnchanged, toPlain } from '../copy.ts'
import { dollarFor } from './dollar.ts'
import type { Instance } from './instance.ts'
import { Invocation } from './invoke.ts'
import { Next } from './next.ts'
import type { Codec } from './service.ts'

export type HookFunction = ($: object, e: unknown, next: unknown) => unknown

/** Results cross as plain data. One that a hook passes on unchanged is not copied back. */
const PLAIN_CODEC: Codec = {
  import: (data, { realm }) => realm.import(data),
  export(value, _instance, turn) {
    const beneath = turn.visit.lastCall?.result.value
    return beneath !== undefined && isUnchanged(value, beneath) ? beneath : toPlain(value)
  },
}

export function isAsyncGenerator(fn: unknown): boolean {
  return Object.prototype.toString.call(fn) === '[object AsyncGeneratorFunction]'
}

/** Gives the chain a hook or a handler that lives in a plugin's context. */
export class ContextCallback implements Callback {
  readonly isGenerator: boolean

  constructor(
    readonly instance: Instance,
    readonly fn: HookFunction,
  ) {
    this.isGenerator = isAsyncGenerator(fn)
  }

  run(turn: Turn): void {
    const { instance, fn, isGenerator } = this
    const { realm, world } = instance
    const { hook, input, descent } = turn.visit
    const { event } = descent.dispatch
    const codec = world.codecs[event] ?? PLAIN_CODEC

    const call = (): unknown => {
      if (!turn.isMatch()) return undefined
      const e = realm.importFrozen(input) as Fields
      const traps = new Next(realm, turn, e, data => codec.import(data, instance, turn), isGenerator)
      return fn(dollarFor(instance, turn), e, new Proxy(realm.runtime.emptyFunction, traps))
    }
    const invocation = new Invocation(realm, turn, value =>
      turn.mismatch ? undefined : turn.checkResult(codec.export(value, instance, turn)),
    )
    invocation.onLinger(() => {
      const message = `The ${event} hook is still running, long after the event went on without it.`
      world.report(problem('hook-lingers', hook.site, message))
    })
    if (!isGenerator) invocation.call(call)
    else
      invocation.generate(call, {
        write: chunk => turn.write(chunk),
        isBudgetPerChunk: event !== 'turn.step',
      })
  }
}
