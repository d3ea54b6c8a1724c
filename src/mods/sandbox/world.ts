import { performance } from 'node:perf_hooks'
import { Cancel } from '../../chain/cancel.ts'
import { type Bottom, Descent, type Dispatch } from '../../chain/dispatch.ts'
import { Future } from '../../chain/future.ts'
import type { Hook, Scope } from '../../chain/hook.ts'
import { hears, selects } from '../../chain/patterns.ts'
import type { Sink } from '../../chain/pipe.ts'
import { stepsOf } from '../../chain/steps.ts'
import type { Task } from '../../chain/task.ts'
import { Turn } from '../../chain/turn.ts'
import type { Visit } from '../../chain/visit.ts'
import { type Fields, messageOf } from '../../events/data.ts'
import { METHODS } from '../../events/methods.ts'
import { ENGINE, TIERS } from '../../events/origin.ts'
import type { Report } from '../../events/problem.ts'
import type { EventRow } from '../../events/row.ts'
import { shapeError } from '../../events/shape.ts'
import { callRow, EVENTS, HOST_EVENT, rowOf } from '../../events/table.ts'
import type { ModSessionOptions, Notes, SettledCall } from '../session.ts'
import { runProvided } from './added-nouns.ts'
import type { Instance } from './instance.ts'
import { type NounMethod, type NounTable, nounTable, splitName } from './noun-table.ts'
import type { Service, ServiceFactory } from './service.ts'

const FROM_ENGINE: Scope = { origin: ENGINE, stack: [] }
const BUILT_IN_NOUNS = nounTable(Object.keys(METHODS), { plugin: { methods: new Map() } })

/** What a world needs of whoever runs it: the host's session, or a test. */
export interface Surroundings
  extends Pick<ModSessionOptions, 'cwd' | 'surface' | 'overrides' | 'nouns' | 'events'> {
  /** The bottom of a call that nothing in the sandbox answers. */
  readonly serve: Bottom
  readonly report: Report
  announce(topic: string, news: unknown): void
  onSettled?: ((call: SettledCall) => void) | undefined
  onHooksChanged?(): void
  onHookFailed?(visit: Visit, error: unknown): void
}

export interface RaiseOptions {
  /** Default: what answers the call. */
  readonly bottom?: Bottom
  readonly scope?: Scope | undefined
  readonly cancel?: Cancel
  readonly sink?: Sink | undefined
  /** Default: all that are on the event. */
  readonly hooks?: readonly Hook[]
  /** The task that made the call. */
  readonly caller?: Task
  readonly notes?: Notes | undefined
  readonly skipsUsers?: boolean | undefined
  readonly boundMs?: number | undefined
}

export function inChainOrder(instances: readonly Instance[]): Instance[] {
  return instances.toSorted((a, b) => TIERS.indexOf(a.tier) - TIERS.indexOf(b.tier))
}

type Merged<Key extends keyof Service> = NonNullable<Service[Key]>

/** One session inside the sandbox: its mods, what `$` holds, and the way into the chain. */
export class World {
  cwd: string
  /** Outermost first. */
  instances: readonly Instance[] = []
  nouns: NounTable
  /** The nouns before any plugin's step. */
  readonly coreNouns: NounTable
  isClosed = false
  readonly report: Report
  readonly services: readonly Service[]
  readonly stamps: Merged<'stamps'>
  readonly codecs: Merged<'codecs'>
  readonly methods: Merged<'methods'>
  readonly commands: Merged<'commands'>
  readonly #audience: Merged<'audience'>
  readonly #landed: Merged<'landed'>
  readonly #answers: Merged<'answers'>
  readonly #hooksByEvent = new Map<string, readonly Hook[]>()

  constructor(
    readonly outside: Surroundings,
    services: readonly ServiceFactory[],
  ) {
    this.cwd = outside.cwd
    this.report = problem => this.isClosed || outside.report(problem)
    this.services = services.map(create => create(this))
    const merged = <Key extends keyof Service>(key: Key): Merged<Key> =>
      Object.assign(Object.create(null), ...this.services.map(service => service[key]))
    this.#landed = merged('landed')
    this.stamps = merged('stamps')
    this.codecs = merged('codecs')
    this.methods = merged('methods')
    this.commands = merged('commands')
    this.#audience = merged('audience')
    this.#answers = merged('answers')
    const hosts = Object.entries(outside.nouns).flatMap(([noun, methods]) =>
      methods.map(one => `${noun}.${one}`),
    )
    this.coreNouns = nounTable([...Object.keys(this.methods), ...hosts], BUILT_IN_NOUNS)
    this.nouns = this.coreNouns
  }

  /** Takes the instances in load order. */
  seat(instances: readonly Instance[]): void {
    this.instances = inChainOrder(instances)
    this.onHooksChanged()
  }

  onHooksChanged(): void {
    this.#hooksByEvent.clear()
    this.outside.onHooksChanged?.()
  }

  hooksOn(event: string): readonly Hook[] {
    let hooks = this.#hooksByEvent.get(event)
    if (!hooks) {
      hooks = this.instances.flatMap(one =>
        one.activeHooks.filter(hook => hears(hook.pattern, one.tier, event)),
      )
      this.#hooksByEvent.set(event, hooks)
    }
    return hooks
  }

  /** Whether a hook or the host stands between a call and its usual answer. */
  isIntercepted(event: string): boolean {
    return this.hooksOn(event).length > 0 || this.outside.overrides.includes(event)
  }

  isStream(event: string): boolean {
    return rowOf(event)?.chunk !== undefined || this.#methodOf(event)?.streams === true
  }

  rowOf(event: string): EventRow {
    const builtIn = rowOf(event)
    if (builtIn) return builtIn
    const method = this.#methodOf(event)
    return method ? callRow(method.streams) : HOST_EVENT
  }

  /** Why no event could ever reach a hook on `pattern`. */
  whyUnknown(pattern: string, nouns = this.nouns): string | undefined {
    const named = pattern.replace(/^!/, '')
    if (rowOf(named) || named === '*') return undefined
    const added = Object.entries(nouns).flatMap(([noun, { methods }]) =>
      BUILT_IN_NOUNS[noun] ? [] : [...methods.keys()].map(method => `${noun}.${method}`),
    )
    const isKnown = [...Object.keys(EVENTS), ...added, ...this.outside.events].some(event =>
      selects(named, event),
    )
    return isKnown ? undefined : `There is no event ${named}, and no plugin adds one.`
  }

  checkCallable(name: string, caller: Task): void {
    const [noun] = splitName(name)
    const withholder = this.nouns[noun]?.withheldBy
    if (withholder) throw new Error(`$.${name} cannot be called: ${withholder} withholds $.${noun}.`)
    // What is withheld is not yet decided then.
    const isBuilding = caller instanceof Turn && caller.visit.descent.dispatch.event === 'engine.create'
    if (isBuilding) throw new Error(`$.${name} cannot be called until engine.create has finished.`)
  }

  prepare(event: string, e: Fields, caller: Task): Fields {
    return this.services.reduce(
      (prepared, service) => service.prepare?.[event]?.(prepared, caller) ?? prepared,
      e,
    )
  }

  dispatchOf(event: string, input: Fields, options: RaiseOptions): Dispatch {
    const { notes, boundMs } = options
    return {
      event,
      row: this.rowOf(event),
      hooks: options.hooks ?? this.#audience[event]?.(this.hooksOn(event), input) ?? this.hooksOn(event),
      scope: options.scope ?? FROM_ENGINE,
      bottom: options.bottom ?? this.#bottom,
      caller: options.caller,
      onFailure: this.outside.onHookFailed,
      skipsUsers: options.skipsUsers ?? false,
      deadline: boundMs === undefined ? Number.POSITIVE_INFINITY : performance.now() + boundMs,
      report: !notes
        ? this.report
        : problem => {
            notes.problems.push(problem)
            this.report(problem)
          },
    }
  }

  /** Sends one event through the chain. */
  raise(event: string, input: Fields, options: RaiseOptions = {}): Future {
    const { notes } = options
    const descent = new Descent(
      this.dispatchOf(event, input, options),
      options.cancel ?? new Cancel(),
      options.sink,
    )
    const result = descent.run(0, input)
    if (notes) result.onSettled(() => notes.steps.push(...stepsOf(descent)))
    return result
  }

  /** Raises an event that starts in the sandbox, and tells the host how it went if the host wants to know. */
  call(event: string, input: Fields, options: RaiseOptions = {}): Future {
    const { onSettled } = this.outside
    if (!onSettled) return this.raise(event, input, options)
    const notes: Notes = { steps: [], problems: [] }
    const { origin } = options.scope ?? FROM_ENGINE
    const startedAt = performance.now()
    const result = this.raise(event, input, { ...options, notes })
    result.onSettled(({ state, value: outcome, error }) => {
      const failure = state === 'rejected' && { error: messageOf(error) }
      onSettled({ event, origin, input, outcome, ...failure, ms: performance.now() - startedAt, ...notes })
    })
    return result
  }

  close(): void {
    this.isClosed = true
    for (const instance of this.instances) instance.retire()
  }

  readonly #bottom: Bottom = (input, descent) => {
    const { event, row } = descent.dispatch
    const flaw = row.kind === 'call' && descent.above && shapeError(row.input, input)
    if (flaw) throw new TypeError(`A hook on ${event} passed on a wrong shape: ${flaw}`)
    const provider = this.nouns[splitName(event)[0]]?.provider
    const run = this.#methodOf(event)?.run
    if (provider && run) return runProvided(provider, run, input, descent)
    const answer = this.outside.overrides.includes(event) ? undefined : this.#answers[event]
    const result = Future.of(() => (answer ?? this.outside.serve)(input, descent))
    const landed = this.#landed[event]
    if (landed) result.onSettled(({ state }) => state === 'resolved' && landed(input, descent.dispatch.scope))
    return result
  }

  #methodOf(event: string): NounMethod | undefined {
    const [noun, method] = splitName(event)
    return this.nouns[noun]?.methods.get(method)
  }
}
