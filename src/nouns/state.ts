import type { Bottom } from '../chain/dispatch.ts'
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
  const heldAt = (e: Fields): Held => values.get(stateAddress(e)) ?? NEVER_WRITTEN

  const set: Bottom = e => {
    const { version } = heldAt(e)
    if (e.ifVersion !== undefined && e.ifVersion !== version) return { value: { isSet: false, version } }
    values.set(stateAddress(e), { value: e.value, version: version + 1 })
    return { value: { isSet: true, version: version + 1 } }
  }

  return {
    answers: { 'state.get': e => ({ value: heldAt(e) }), 'state.set': set },
    prepare: { 'state.set': e => (heldAt(e).version === 0 ? e : { ...e, previous: heldAt(e).value }) },
  }
}
