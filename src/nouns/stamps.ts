// Runs in the sandbox. Some calls carry a field that only the host can fill in, before any hook hears them.
import type { Future } from '../chain/future.ts'
import type { Fields } from '../events/data.ts'
import type { Service } from '../mods/sandbox/service.ts'
import type { World } from '../mods/sandbox/world.ts'

/** The calls of a group all make the trip to the host or none does, so that they stay in order. */
const GROUPS: Readonly<Record<string, readonly string[]>> = {
  'stamp.layers': ['settings.read'],
  'stamp.subject': ['process.send', 'process.end', 'process.read', 'process.signal', 'process.close'],
}

export function stampService(world: World): Service {
  const stamps = Object.entries(GROUPS).flatMap(([question, events]) => {
    const stamp = (e: Fields): Future<Fields> | undefined => {
      const isHeard = events.some(event => world.hooksOn(event).length > 0)
      // What the host withholds or replaces must not show through here.
      const isHosts = events.some(event => world.outside.overrides.includes(event))
      if (!isHeard || isHosts) return undefined
      return world
        .raise(question, { source: e.source, token: e.token }, { hooks: [] })
        .map(result => ({ ...e, ...(result as { value: Fields }).value }))
    }
    return events.map(event => [event, stamp])
  })
  return { stamps: Object.fromEntries(stamps) }
}
