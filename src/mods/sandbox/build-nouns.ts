import { Cancel } from '../../chain/cancel.ts'
import { Descent } from '../../chain/dispatch.ts'
import { whatHappened } from '../../chain/failure.ts'
import type { Routine } from '../../chain/future.ts'
import { hears } from '../../chain/patterns.ts'
import type { Visit } from '../../chain/visit.ts'
import { type Problem, problem } from '../../events/problem.ts'
import { NounTaken } from './added-nouns.ts'
import type { Instance } from './instance.ts'
import type { NounTable } from './noun-table.ts'
import { inChainOrder, type World } from './world.ts'

export interface Built {
  readonly nouns: NounTable
  /** The plugins that must unload. */
  readonly failed: ReadonlyMap<Instance, Problem>
}

/** Folds `engine.create` over the instances. A step that fails loses its additions and its plugin. */
export function* buildNouns(world: World, loaded: readonly Instance[]): Routine<Built> {
  const instances = inChainOrder(loaded)
  const failed = new Map<Instance, Problem>()
  const hooks = instances.flatMap(one =>
    one.hooks.filter(hook => hears(hook.pattern, one.tier, 'engine.create')),
  )
  if (hooks.length === 0) return { nouns: world.coreNouns, failed }

  const input = { plugins: instances.map(({ name }) => name) }
  // Failures are reported below, as what they mean here.
  const dispatch = {
    ...world.dispatchOf('engine.create', input, { hooks, bottom: () => world.coreNouns }),
    report: () => {},
  }
  const descent = new Descent(dispatch, new Cancel(), undefined)
  const table = (yield* descent.run(0, input)) as NounTable

  for (let visit: Visit | undefined = descent.visit; visit; visit = visit.lastCall?.descent?.visit) {
    const { hook, failure } = visit
    // A hook on `*` did not set out to build anything, and `$` is not there for it yet.
    if (!failure || hook.pattern !== 'engine.create') continue
    const code = failure.error instanceof NounTaken ? 'noun-taken' : 'create-step-failed'
    failed.set(
      hook.link as Instance,
      problem(code, hook.site, `The engine.create hook ${whatHappened(failure.error)}.`),
    )
  }
  for (const [name, { takenFrom, provider }] of Object.entries(table)) {
    if (takenFrom)
      failed.set(takenFrom, problem('noun-taken', takenFrom.site, `${provider?.name} holds $.${name}.`))
  }
  const kept = Object.entries(table).filter(([, { provider }]) => !provider || !failed.has(provider))
  return { nouns: Object.assign(Object.create(null), Object.fromEntries(kept)), failed }
}
