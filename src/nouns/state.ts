import type { Bottom, Dispatch } from '../chain/dispatch.ts'
import type { Task } from '../chain/task.ts'
import { Turn } from '../chain/turn.ts'
import type { Fields } from '../events/data.ts'
import type { Service } from '../mods/sandbox/service.ts'

interface Held {
  readonly value: unknown
  readonly version: number
}

const NEVER_WRITTEN: Held = { value: undefined, version: 0 }

/** One value of `$.state`, as text. */
export function stateAddress({ plugin, key, id }: Fields): string {
  return JSON.stringify([plugin, key, id])
}

/** `$.state`: versioned values that last as long as the session and outlive a reload. It runs in the sandbox. */
export function stateService(): Service {
  const values = new Map<string, Held>()
  /** A dispatch reads the moment of its first read. For each, this holds what others have overwritten since. */
  const moments = new Map<Dispatch, Map<string, Held>>()
  const heldAt = (e: Fields): Held => values.get(stateAddress(e)) ?? NEVER_WRITTEN

  function momentOf(caller: Task | undefined): Map<string, Held> | undefined {
    if (!(caller instanceof Turn) || caller.isOver) return undefined
    const { dispatch } = caller.visit.descent
    if (!moments.has(dispatch)) {
      moments.set(dispatch, new Map())
      caller.outcome.onSettled(() => moments.delete(dispatch))
    }
    return moments.get(dispatch)
  }

  const get: Bottom = (e, { dispatch }) => ({
    value: momentOf(dispatch.caller)?.get(stateAddress(e)) ?? heldAt(e),
  })

  const set: Bottom = (e, { dispatch: { caller } }) => {
    // A writer reads the present again, or it would see neither its own write nor the one that beat it.
    if (caller instanceof Turn) moments.delete(caller.visit.descent.dispatch)
    const held = heldAt(e)
    const { version } = held
    if (e.ifVersion !== undefined && e.ifVersion !== version) return { value: { isSet: false, version } }
    const address = stateAddress(e)
    for (const moment of moments.values()) if (!moment.has(address)) moment.set(address, held)
    values.set(address, { value: e.value, version: version + 1 })
    return { value: { isSet: true, version: version + 1 } }
  }

  return {
    answers: { 'state.get': get, 'state.set': set },
    prepare: { 'state.set': e => (heldAt(e).version === 0 ? e : { ...e, previous: heldAt(e).value }) },
  }
}
