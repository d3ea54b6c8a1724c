import { Thrown } from '../../chain/failure.ts'
import { Future, type Routine } from '../../chain/future.ts'
import { Task } from '../../chain/task.ts'
import { mayBypass } from '../../chain/turn.ts'
import { type Fields, messageOf } from '../../events/data.ts'
import { BUDGETS } from '../../events/limits.ts'
import { type Problem, problem } from '../../events/problem.ts'
import { ADMISSION_ORDER, admit } from './admission.ts'
import { buildNouns } from './build-nouns.ts'
import { installGlobals } from './globals.ts'
import { Instance, type LoadableMod } from './instance.ts'
import { Invocation } from './invoke.ts'
import { Realm } from './realm.ts'
import { Registrar, RegistrationError } from './registrar.ts'
import type { World } from './world.ts'

/** Puts mods into a world and takes them out again. */
export class Loader {
  /** In load order. */
  #loaded: Instance[] = []
  #built = new WeakSet<Instance>()

  constructor(readonly world: World) {}

  /** Gives the problems of the mods that are left out. `residents` already have their hooks, and load last in their tier. */
  *load(
    mods: readonly LoadableMod[],
    started?: Fields,
    residents: readonly Instance[] = [],
  ): Routine<Problem[]> {
    const problems: Problem[] = []
    for (const tier of ADMISSION_ORDER) {
      for (const mod of mods.filter(one => one.tier === tier)) {
        // A judge may lean on a noun that its own step adds.
        if (this.#hasNamedHook('plugin.register') && this.#hasUnbuiltStep())
          problems.push(...(yield* this.#build()))
        const loaded = yield* this.#loadOne(mod)
        if (loaded instanceof Instance) this.#seat([...this.#loaded, loaded])
        else problems.push(loaded)
      }
      this.#seat([...this.#loaded, ...residents.filter(one => one.tier === tier)])
    }
    problems.push(...(yield* this.#build()))
    for (const instance of this.#loaded) problems.push(...this.#dropIfUnheard(instance))
    yield* this.#finish(this.#loaded, started)
    return problems
  }

  /** Dispatches in flight keep the hooks that they started with. */
  *reload(mod: LoadableMod, started: Fields | undefined): Routine<Problem[]> {
    const fresh = yield* this.#loadOne(mod)
    if (!(fresh instanceof Instance)) return [fresh]
    const before = this.#loaded
    const old = before.find(one => one.name === mod.name)
    const after = old ? before.map(one => (one === old ? fresh : one)) : [...before, fresh]

    const addsNouns = [old, fresh].some(one => one?.hooks.some(hook => hook.pattern === 'engine.create'))
    const built = addsNouns
      ? yield* buildNouns(this.world, after)
      : { nouns: this.world.nouns, failed: new Map() }
    const problems = [...built.failed.values(), ...unheardHooks(fresh, built.nouns)]
    if (problems.length > 0) {
      fresh.retire()
      return problems
    }
    this.world.nouns = built.nouns
    fresh.standIns = old?.lateHooks ?? []
    this.#seat(after)
    old?.retire()
    yield* this.#finish([fresh], started)
    fresh.standIns = []
    this.world.onHooksChanged()
    return []
  }

  *#loadOne(mod: LoadableMod): Routine<Instance | Problem> {
    const { world } = this
    const refusal = forbiddenBypass(mod) ?? (yield* admit(world, mod))
    if (refusal) return refusal

    const realm = new Realm(mod.name, mod.program, world)
    const instance = new Instance(world, mod, realm)
    const registrar = new Registrar(instance)
    installGlobals(realm, (topic, news) => world.outside.announce(topic, news))
    for (const service of world.services) service.equip?.(instance)
    const run = (work: () => unknown): Future =>
      new Invocation(realm, new Task(BUDGETS.hookMs), value => value).call(work)
    try {
      const importFile = realm.link()
      const namespace = (yield* run(() => importFile(mod.program.entry))) as {
        register: (...args: unknown[]) => unknown
      }
      yield* run(() => namespace.register(registrar.on, realm.importFrozen(mod.options)))
      return instance
    } catch (error) {
      instance.retire()
      if (error instanceof RegistrationError)
        return problem('invalid-registration', error.site, error.message)
      const site = { ...instance.site, ...(error instanceof Thrown && error.at) }
      return problem(
        'register-failed',
        site,
        `The module failed to load: ${messageOf(error).replace(/\.$/, '')}.`,
      )
    } finally {
      registrar.isOpen = false
    }
  }

  #seat(instances: Instance[]): void {
    this.#loaded = instances
    this.world.seat(instances)
  }

  #unload(instance: Instance): void {
    instance.retire()
    this.#seat(this.#loaded.filter(one => one !== instance))
  }

  #hasNamedHook(event: string): boolean {
    return this.#loaded.some(one => one.hooks.some(hook => hook.pattern === event))
  }

  #hasUnbuiltStep(): boolean {
    return this.#loaded.some(
      one => !this.#built.has(one) && one.hooks.some(hook => hook.pattern === 'engine.create'),
    )
  }

  *#build(): Routine<Problem[]> {
    const { nouns, failed } = yield* buildNouns(this.world, this.#loaded)
    this.#built = new WeakSet(this.#loaded)
    this.world.nouns = nouns
    for (const instance of failed.keys()) this.#unload(instance)
    return [...failed.values()]
  }

  #dropIfUnheard(instance: Instance): Problem[] {
    const problems = unheardHooks(instance, this.world.nouns)
    if (problems.length > 0) this.#unload(instance)
    return problems
  }

  /** `started` is the `session.start` that the fresh instances missed. */
  *#finish(fresh: readonly Instance[], started: Fields | undefined): Routine {
    const { world } = this
    for (const service of world.services) yield* Future.of(() => service.loaded?.())
    if (!started) return
    for (const { name } of fresh) world.outside.announce('restarted', name)
    const hooks = world.hooksOn('session.start').filter(hook => fresh.some(one => one === hook.link))
    yield world.call('session.start', started, { hooks, bottom: ({ cwd }) => ({ cwd }) })
  }
}

function forbiddenBypass(mod: LoadableMod): Problem | undefined {
  const bypass = mod.program.scan.bypasses.find(({ tier }) => !mayBypass(mod, tier))
  const message = `A plugin in the ${mod.tier} tier may not call next.to(e, '${bypass?.tier}').`
  return (
    bypass &&
    problem('bypass-not-allowed', { plugin: mod.name, file: bypass.file, line: bypass.line }, message)
  )
}

function unheardHooks({ hooks, world }: Instance, nouns: World['nouns']): Problem[] {
  return hooks.flatMap(hook => {
    const flaw = world.whyUnknown(hook.pattern, nouns)
    return flaw ? [problem('invalid-registration', hook.site, `on('${hook.pattern}'): ${flaw}`)] : []
  })
}
