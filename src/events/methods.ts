import { messageOf } from './data.ts'
import type { Method } from './methods/arguments.ts'
import { DATA_METHODS } from './methods/data.ts'
import { MODEL_METHODS } from './methods/model.ts'
import { SESSION_METHODS } from './methods/session.ts'
import { SYSTEM_METHODS } from './methods/system.ts'
import { TOOL_METHODS } from './methods/tool.ts'
import { UI_METHODS } from './methods/ui.ts'
import type { MethodRow } from './row.ts'
import { shapeError } from './shape.ts'
import { EVENTS, rowOf } from './table.ts'

const WITHOUT_ARGUMENTS: Method = { gather: () => ({}) }

const calls = Object.keys(EVENTS).filter(name => EVENTS[name]?.kind === 'call')

const written: Readonly<Record<string, Method>> = {
  ...Object.fromEntries(calls.map(name => [name, WITHOUT_ARGUMENTS])),
  ...DATA_METHODS,
  ...SYSTEM_METHODS,
  ...MODEL_METHODS,
  ...TOOL_METHODS,
  ...SESSION_METHODS,
  ...UI_METHODS,
}

/** Every method of `$` that raises an event, by `noun.method`. */
export const METHODS: Readonly<Record<string, MethodRow>> = Object.fromEntries(
  Object.entries(written).map(([name, method]) => [name, checked(name, method)]),
)

/** Holds a call's `e` to its row, and names the method in every error. */
function checked(name: string, method: Method): MethodRow {
  const row = rowOf(method.event ?? name)
  // Whoever answers an engine event supplies the fields that a caller cannot know.
  const shape = row?.kind === 'call' ? row.input : undefined
  return {
    returns: 'promise',
    ...method,
    gather(args, caller) {
      try {
        const e = method.gather(args, caller)
        const error = shape && shapeError(shape, e)
        if (error) throw new TypeError(error)
        return e
      } catch (error) {
        throw new TypeError(`$.${name}: ${messageOf(error)}`)
      }
    },
  }
}
