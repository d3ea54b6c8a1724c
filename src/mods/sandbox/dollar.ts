import type { Task } from '../../chain/task.ts'
import { callMethod } from './calls.ts'
import type { Instance } from './instance.ts'

/** The traps of `$`, or of one of its nouns. */
class Members implements ProxyHandler<object> {
  constructor(
    readonly instance: Instance,
    readonly holder: Task | undefined,
    readonly noun: string | undefined,
  ) {}

  has(_target: object, key: string | symbol): boolean {
    const { nouns } = this.instance.world
    if (typeof key !== 'string') return false
    if (this.noun === undefined) return key === 'plugin' || Object.hasOwn(nouns, key)
    return nouns[this.noun]?.methods.has(key) ?? false
  }

  get(target: object, key: string | symbol): unknown {
    const { instance, holder, noun } = this
    if (typeof key !== 'string' || !this.has(target, key)) return Reflect.get(target, key)
    if (noun === undefined) return nounFor(instance, key, holder)
    return instance.realm.expose((...args: unknown[]) => callMethod(instance, holder, noun, key, args))
  }
}

export function dollarFor(instance: Instance, holder: Task): object {
  return new Proxy(instance.realm.runtime.emptyObject, new Members(instance, holder, undefined))
}

export function nounFor(instance: Instance, noun: string, holder?: Task): object {
  const { realm, name, mod } = instance
  if (noun === 'plugin') return realm.importFrozen({ name, root: mod.root }) as object
  return new Proxy(realm.runtime.emptyObject, new Members(instance, holder, noun))
}
