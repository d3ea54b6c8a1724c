import { ContractError } from '../../chain/failure.ts'
import type { Routine } from '../../chain/future.ts'
import { type Fields, isFields } from '../../events/data.ts'
import type { Surface } from '../../events/types/records.ts'
import { setOwn } from '../../mods/copy.ts'
import type { Instance } from '../../mods/sandbox/instance.ts'
import type { Realm } from '../../mods/sandbox/realm.ts'
import type { Codec, Method } from '../../mods/sandbox/service.ts'
import type { World } from '../../mods/sandbox/world.ts'
import { COMPONENTS, isComponent, isPluginComponent } from '../tree/components.ts'
import { isSurface, SURFACES } from '../tree/surfaces.ts'
import type { Handler } from './frame.ts'
import { jsxOf } from './jsx.ts'

/** An element that a `ui.resolve` hook made, in that hook's context. A closure, so that no copy can take it along. */
type Restyle = (props: unknown, caller: Realm) => unknown

/** Each element is the name of a built-in one, or a restyle. */
type Table = Readonly<Record<string, string | Restyle>>

/** What each function that the engine put into a context stands for. */
const sources = new WeakMap<object, Restyle>()

/** A table of the context. It names every element: one that the table lacks draws as a fragment. */
export function importTable(table: Table, realm: Realm, names = Object.keys(jsxOf(realm).elements)): object {
  const { elements, Fragment } = jsxOf(realm)
  const imported = realm.runtime.object()
  for (const name of names) {
    const entry = table[name]
    if (typeof entry !== 'function') imported[name] = entry ? elements[entry] : Fragment
    else {
      const exposed = realm.expose((props: unknown) => entry(props, realm))
      sources.set(exposed, entry)
      imported[name] = exposed
    }
  }
  return Object.freeze(imported)
}

export function builtInTable(names: readonly string[]): Table {
  return Object.fromEntries(names.map(name => [name, name]))
}

export const RESOLVE_CODEC: Codec = {
  import: (table, { realm }) => importTable(table as Table, realm),

  export(value, { realm }) {
    if (!isFields(value)) return value === undefined ? value : null
    const { elements, Fragment } = jsxOf(realm)
    const names = Object.keys(elements)
    const given = names.filter(name => value[name] !== undefined && value[name] !== Fragment)
    return Object.fromEntries(
      given.map(name => {
        const make = value[name]
        if (typeof make !== 'function')
          throw new ContractError(`It returned a table whose ${name} is not a function.`)
        return [
          name,
          names.find(one => elements[one] === make) ?? sources.get(make) ?? restyle(make as Handler, realm),
        ]
      }),
    )
  },
}

/** The caller's handlers cross as numbered stand-ins and come back as themselves. The restyler's own do not cross. */
function restyle(make: Handler, home: Realm): Restyle {
  return (props, caller) => {
    const standIns = new Map<unknown, unknown>()
    const lend = (handler: unknown): unknown => {
      const standIn = home.expose(() => {
        throw new Error(`A handler of ${caller.owner} cannot be called by another plugin.`)
      })
      standIns.set(standIn, handler)
      return standIn
    }
    const lent = carry(props, home, lend)
    let made: unknown
    try {
      made = make(lent)
    } catch (thrown) {
      throw new Error(`An element that ${home.owner} restyled threw: ${home.describe(thrown).message}`)
    }
    return carry(made, caller, standIn => standIns.get(standIn))
  }
}

function carry(value: unknown, to: Realm, swap: (fn: unknown) => unknown): unknown {
  if (typeof value === 'function') return swap(value)
  if (typeof value !== 'object' || value === null) return value
  const copy = (Array.isArray(value) ? to.runtime.array() : to.runtime.object()) as Record<string, unknown>
  for (const [name, one] of Object.entries(value)) setOwn(copy, name, carry(one, to, swap))
  return copy
}

/** The elements that each plugin draws with. They are settled at load, so that `$.ui.resolve` can answer at once. */
export class Tables {
  /** By surface and component, and only where some hook has a say. */
  #resolved = new WeakMap<Instance, Map<string, Table>>()
  #imported = new WeakMap<Instance, Map<string, object>>()

  constructor(readonly world: World) {}

  *resolveAll(surfaces: readonly Surface[]): Routine {
    const { world } = this
    const resolved = new WeakMap<Instance, Map<string, Table>>()
    for (const instance of world.instances) {
      const hooks = world.hooksOn('ui.resolve').filter(hook => hook.link !== instance)
      if (hooks.length === 0) continue
      const tables = new Map<string, Table>()
      const scope = { origin: { plugin: instance.name, tier: instance.tier }, stack: [] }
      for (const surface of surfaces) {
        const bottom = (): Table => builtInTable(SURFACES[surface])
        for (const component of Object.keys(COMPONENTS)) {
          const table = yield* world.raise('ui.resolve', { surface, component }, { hooks, scope, bottom })
          tables.set(`${surface} ${component}`, table as Table)
        }
      }
      resolved.set(instance, tables)
    }
    this.#resolved = resolved
    this.#imported = new WeakMap()
  }

  /** `$.ui.resolve`. */
  readonly read: Method = (instance, task, [e]) => {
    this.world.checkCallable('ui.resolve', task)
    const { surface, component, plugin } = isFields(e) ? e : ({} as Fields)
    const isPluginSite = typeof plugin === 'string' && isPluginComponent(component)
    if (!isSurface(surface) || !(isPluginSite || isComponent(component))) {
      throw new TypeError(
        '$.ui.resolve takes the event of a ui.render hook, which names a surface and a component.',
      )
    }
    return this.#tableFor(instance, surface, isPluginSite ? 'Pane' : String(component))
  }

  #tableFor(instance: Instance, surface: Surface, component: string): object {
    const imported = this.#imported.get(instance) ?? new Map<string, object>()
    const key = `${surface} ${component}`
    const table =
      imported.get(key) ??
      importTable(this.#resolved.get(instance)?.get(key) ?? builtInTable(SURFACES[surface]), instance.realm)
    this.#imported.set(instance, imported.set(key, table))
    return table
  }
}
