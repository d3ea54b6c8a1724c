import { join } from 'node:path'
import type { Future } from '../../chain/future.ts'
import { Task } from '../../chain/task.ts'
import type { Fields } from '../../events/data.ts'
import { installConsole } from '../../mods/sandbox/globals.ts'
import type { Instance } from '../../mods/sandbox/instance.ts'
import { Invocation } from '../../mods/sandbox/invoke.ts'
import { type Convert, Realm } from '../../mods/sandbox/realm.ts'
import type { Handler } from '../render/frame.ts'
import { builtInTable, importTable } from '../render/tables.ts'
import { CLIENT_ELEMENTS } from '../tree/surfaces.ts'

const CALL_BUDGET_MS = 1000

const byInstance = new WeakMap<Instance, ClientModules>()

/** The context in which one plugin's `Client` modules run. It has no `$`, and shares nothing with the hooks. */
export class ClientModules {
  readonly realm: Realm
  /** `surface.elements`. */
  readonly elements: object
  readonly #import: (path: string) => Promise<object>

  static of(instance: Instance): ClientModules {
    const modules = byInstance.get(instance) ?? new ClientModules(instance)
    byInstance.set(instance, modules)
    return modules
  }

  private constructor(readonly instance: Instance) {
    const { name, mod, world } = instance
    this.realm = new Realm(name, mod.program, world)
    installConsole(this.realm, (topic, news) => world.outside.announce(topic, news))
    this.elements = importTable(builtInTable(CLIENT_ELEMENTS), this.realm, CLIENT_ELEMENTS)
    this.#import = this.realm.link()
  }

  /** Runs a module's code under its budget. */
  call<T>(work: () => unknown, convert: Convert = () => undefined): Future<T> {
    return new Invocation(this.realm, new Task(CALL_BUDGET_MS), convert).call(work) as Future<T>
  }

  /** The function that draws: the default export, or else the one that begins with a capital. */
  load(module: string): Future<Handler> {
    return this.call(
      () => this.#import(join(this.instance.mod.root, module)),
      loaded => {
        const exports = loaded as Fields
        const named = Object.keys(exports).filter(
          name => /^[A-Z]/.test(name) && typeof exports[name] === 'function',
        )
        const draw = exports.default ?? (named.length === 1 ? exports[named[0] as string] : undefined)
        if (typeof draw === 'function') return draw
        throw new Error('The module must export a function, as its default or as its one capitalized export.')
      },
    )
  }
}
