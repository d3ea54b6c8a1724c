// Runs in the sandbox. Some calls carry a field that only the host can fill in, before any hook hears them.
import { Future } from '../chain/future.ts'
import type { Fields } from '../events/data.ts'
import { ENGINE } from '../events/origin.ts'
import type { Service, Stamp } from '../mods/sandbox/service.ts'
import type { World } from '../mods/sandbox/world.ts'

const WRITES = ['process.send', 'process.end']
const OTHER_USES = ['process.read', 'process.signal', 'process.close']

export function stampService(world: World): Service {
  // Where the host answers a call itself, hookchain's own facts must not show through.
  const isWanted = (...events: string[]): boolean =>
    events.some(event => world.hooksOn(event).length > 0) &&
    !events.some(event => world.outside.overrides.includes(event))

  const ask = (question: string, e: Fields): Future<Fields> =>
    world
      .raise(question, { source: e.source, token: e.token }, { hooks: [] })
      .map(result => ({ ...e, ...(result as { value: Fields }).value }))

  function plain(question: string, event: string): Stamp {
    return e => (isWanted(event) ? ask(question, e) : undefined)
  }

  // Hooks take their own time, so an `end` could overtake the `send` before it. Each waits for the last.
  const lastWrites = new Map<string, Future>()
  const inOrder: Stamp = (e, caller, outcome) => {
    if (!isWanted(...WRITES)) return undefined
    // A write made by a hook on a write has a line of its own, or it would wait for itself.
    const line = `${caller.scopeOf(ENGINE).stack.length} ${e.token}`
    const turn = new Future<void>()
    const last = lastWrites.get(line) ?? Future.resolved(undefined)
    lastWrites.set(line, outcome)
    outcome.onSettled(() => lastWrites.get(line) === outcome && lastWrites.delete(line))
    last.onSettled(() => turn.resolve())
    return turn.map(() => ask('stamp.subject', e))
  }

  return {
    stamps: Object.fromEntries([
      ['settings.read', plain('stamp.layers', 'settings.read')],
      ...WRITES.map(event => [event, inOrder]),
      ...OTHER_USES.map(event => [event, plain('stamp.subject', event)]),
    ]),
  }
}
