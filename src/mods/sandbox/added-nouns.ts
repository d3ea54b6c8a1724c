import type { Descent } from '../../chain/dispatch.ts'
import { ContractError } from '../../chain/failure.ts'
import type { Future } from '../../chain/future.ts'
import type { Scope } from '../../chain/hook.ts'
import { Task } from '../../chain/task.ts'
import { type Fields, isFields } from '../../events/data.ts'
import { BUDGETS } from '../../events/limits.ts'
import { isManaged, type Origin } from '../../events/origin.ts'
import { setOwn, toPlain } from '../copy.ts'
import { isAsyncGenerator } from './callback.ts'
import { nounFor } from './dollar.ts'
import type { Instance } from './instance.ts'
import { Invocation } from './invoke.ts'
import type { Noun, NounTable } from './noun-table.ts'
import type { Codec } from './service.ts'

/** Thrown for a step that adds a noun which a managed plugin holds. */
export class NounTaken extends ContractError {}

/** The noun behind each object that stood for one in a step's table. */
const nounsByObject = new WeakMap<object, Noun>()

/** At `engine.create`, the table crosses as nouns, and a step's answer is held to the rules of the fold. */
export function createCodec(core: () => NounTable): Codec {
  return {
    import(data, instance) {
      const built = instance.realm.runtime.object()
      for (const [name, noun] of Object.entries(data as NounTable)) {
        const object = nounFor(instance, name)
        nounsByObject.set(object, noun)
        setOwn(built, name, object)
      }
      return built
    },

    export(value, instance, turn) {
      if (!isFields(value)) return value
      const beneath = (turn.visit.lastCall?.result.value ?? core()) as NounTable
      const table: Record<string, Noun> = {}
      for (const name of new Set([...Object.keys(beneath), ...Object.keys(value)])) {
        const noun = judgeEntry(instance, name, beneath[name], value[name])
        if (noun) setOwn(table, name, noun)
      }
      return table
    },
  }
}

function judgeEntry(step: Instance, name: string, held: Noun | undefined, given: unknown): Noun | undefined {
  if (given === undefined) {
    if (!held || held.withheldBy) return held
    if (!isManaged(step.tier))
      throw new ContractError(`It left out $.${name}, which only a managed plugin may.`)
    return { ...held, withheldBy: step.name }
  }
  if (!isFields(given)) throw new ContractError(`It gave $.${name} a value that is no object of functions.`)
  if (held && nounsByObject.get(given) === held) return held

  const takesOver = held?.provider?.tier === 'user' && isManaged(step.tier)
  if (held && !takesOver) {
    const holder = held.withheldBy ?? held.provider?.name ?? 'the engine'
    const Refusal = held.provider && isManaged(held.provider.tier) ? NounTaken : ContractError
    throw new Refusal(`It replaced $.${name}, which ${holder} holds.`)
  }
  const methods = Object.entries(given).map(([method, fn]) => {
    if (typeof fn !== 'function')
      throw new ContractError(`It added $.${name}.${method}, which is no function.`)
    return [method, { streams: isAsyncGenerator(fn), run: fn.bind(given) }] as const
  })
  return { provider: step, methods: new Map(methods), takenFrom: held?.provider }
}

class MethodRun extends Task {
  constructor(readonly descent: Descent) {
    super(BUDGETS.hookMs)
  }

  override scopeOf(origin: Origin): Scope {
    return { origin, stack: this.descent.dispatch.scope.stack, deaf: origin.plugin }
  }
}

/** The bottom of a call on a noun that a plugin added: that plugin's function. */
export function runProvided(
  { realm }: Instance,
  run: (...args: unknown[]) => unknown,
  input: Fields,
  descent: Descent,
): Future {
  const task = new MethodRun(descent)
  descent.cancel.onAbort(() => task.signal.abort())
  const invocation = new Invocation(realm, task, value => ({ value: toPlain(value) }))
  const options = (): object =>
    Object.assign(realm.runtime.object(), { signal: realm.signal(task, task.signal) })
  const call = (): unknown => run(realm.importFrozen(input), ...(run.length > 1 ? [options()] : []))
  const { sink } = descent
  return sink ? invocation.generate(call, { write: sink, isBudgetPerChunk: true }) : invocation.call(call)
}
