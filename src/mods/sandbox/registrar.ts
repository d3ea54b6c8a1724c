import { ContractError } from '../../chain/failure.ts'
import type { Hook } from '../../chain/hook.ts'
import { findMismatch, type Matcher } from '../../chain/matcher.ts'
import { isPattern, REPEATED_PATTERN, selects } from '../../chain/patterns.ts'
import { readMatcher } from '../../chain/read-matcher.ts'
import { Turn } from '../../chain/turn.ts'
import { messageOf } from '../../events/data.ts'
import type { Site } from '../../events/problem.ts'
import { ContextCallback, type HookFunction, isAsyncGenerator } from './callback.ts'
import type { Instance } from './instance.ts'
import { scheduler } from './scheduler.ts'

const LOAD_EVENTS = ['engine.create', 'plugin.register', 'session.start']
let lastHookId = 0

/** A call of `on` that cannot work. */
export class RegistrationError extends ContractError {
  constructor(
    message: string,
    readonly site: Site,
  ) {
    super(message)
  }
}

/** A mod's `on`. */
export class Registrar {
  /** The function itself, of the mod's context. */
  readonly on: unknown
  /** False once `register` has settled. */
  isOpen = true

  constructor(readonly instance: Instance) {
    this.on = instance.realm.expose((...args: unknown[]) => this.#register(args))
  }

  #register([pattern, ...rest]: unknown[]): object {
    const { instance } = this
    const locate = this.#locator(pattern)
    try {
      const [given, fn] = rest.length > 1 ? rest : [undefined, rest[0]]
      const matcher = given === undefined ? undefined : readMatcher(given)
      this.#check(pattern, matcher, fn)
      const hook: Hook = {
        id: ++lastHookId,
        link: instance,
        pattern,
        matcher,
        body: new ContextCallback(instance, fn as HookFunction),
        handler: undefined,
        get site() {
          return locate()
        },
      }
      instance.hooks.push(hook)
      if (!this.isOpen) {
        instance.lateHooks.push(hook)
        scheduler.enqueue(() => instance.world.onHooksChanged())
      }
      const setHandler = instance.realm.expose((handler: unknown) => this.#setHandler(hook, handler))
      return Object.freeze(Object.assign(instance.realm.runtime.object(), { catch: setHandler }))
    } catch (error) {
      throw new RegistrationError(`on('${String(pattern)}'): ${messageOf(error)}`, locate())
    }
  }

  #check(pattern: unknown, matcher: Matcher | undefined, fn: unknown): asserts pattern is string {
    const { hooks, world, tier } = this.instance
    if (!this.#mayRegister())
      throw new Error('Hooks can be added only in `register` or in a session.start hook.')
    if (!isPattern(pattern))
      throw new Error('A pattern is a name, `*`, `noun.*`, or `!` before a name or `noun.*`.')
    if (typeof fn !== 'function') throw new Error('The hook must be a function.')
    if (!matcher && hooks.some(hook => hook.pattern === pattern && !hook.matcher)) {
      throw new Error(REPEATED_PATTERN)
    }
    if (world.isStream(pattern) && !isAsyncGenerator(fn)) {
      throw new Error('This event streams, so its hook must be an `async function*`.')
    }
    if (tier === 'user' && pattern.startsWith('telemetry.') && !hearsCollectorOnly(matcher)) {
      throw new Error("An installed plugin's telemetry hook needs the matcher { to: 'collector' }.")
    }
    if (this.isOpen) return
    const missed = LOAD_EVENTS.find(event => selects(pattern, event))
    if (missed) throw new Error(`It is too late to hook ${missed}. Do that in \`register\`.`)
    const flaw = world.whyUnknown(pattern)
    if (flaw) throw new Error(flaw)
  }

  #mayRegister(): boolean {
    const task = scheduler.current?.task
    const isStarting =
      task instanceof Turn && !task.isOver && task.visit.descent.dispatch.event === 'session.start'
    return this.isOpen || isStarting
  }

  #setHandler(hook: Hook, handler: unknown): void {
    const refuse = (why: string): Error =>
      new RegistrationError(`on('${hook.pattern}').catch: ${why}`, hook.site)
    if (hook.handler || !this.#mayRegister()) throw refuse('A hook takes one handler, as it is registered.')
    if (hook.pattern === 'engine.create') throw refuse('An engine.create hook takes no handler.')
    if (typeof handler !== 'function') throw refuse('The handler must be a function.')
    hook.handler = new ContextCallback(this.instance, handler as HookFunction)
  }

  /** The scan knows the line unless the pattern is written twice. Then the stack does, read only on demand. */
  #locator(pattern: unknown): () => Site {
    const { realm, site } = this.instance
    const [only, second] = realm.program.scan.hooks.filter(hook => hook.pattern === pattern)
    let found = only && !second ? { ...site, file: only.file, line: only.line } : undefined
    let here = found ? undefined : new Error()
    return () => {
      found ??= { ...site, ...realm.describe(here).at }
      here = undefined
      return found
    }
  }
}

function hearsCollectorOnly(matcher: Matcher | undefined): boolean {
  const to = matcher?.fields.to
  return to !== undefined && findMismatch({ to }, { to: 'anthropic' }, true) !== undefined
}
