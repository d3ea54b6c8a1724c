import type { Fields } from '../events/data.ts'
import { ENGINE, type Tier } from '../events/origin.ts'
import type { Descent } from './dispatch.ts'
import type { Future } from './future.ts'
import type { Link } from './hook.ts'
import { Overrun } from './task.ts'
import type { Visit } from './visit.ts'

export interface TraceEntry {
  readonly index: number
  readonly plugin: string
  readonly tier: Tier
  readonly event: string
  readonly outcome: 'caught' | 'expired' | 'kept' | 'rejected' | 'returned' | 'skipped'
  readonly reason?: string
  readonly ms: number
  readonly received: Fields
  readonly returned: unknown
}

type Facts = Pick<TraceEntry, 'outcome' | 'reason' | 'ms' | 'received' | 'returned'>

/** `next.trace`: what settled beneath the hook's latest call, one entry per plugin, nearest first. */
export function traceBeneath(top: Visit): TraceEntry[] {
  const { event, hooks } = top.descent.dispatch
  const links = [...new Set(hooks.map(hook => hook.link))]
  const entries: TraceEntry[] = []
  let previous: Link | undefined = top.hook.link

  const add = (link: Link | undefined, facts: Facts): void => {
    if (link === previous) return
    previous = link
    const { plugin, tier } = link ? { plugin: link.name, tier: link.tier } : ENGINE
    entries.push({ index: link ? links.indexOf(link) : links.length, plugin, tier, event, ...facts })
  }

  let descent: Descent | undefined = top.lastCall?.descent
  while (descent) {
    const { misses, visit, landing }: Descent = descent
    const result = visit?.result ?? landing?.result
    for (const miss of misses) {
      const { link } = miss.hook
      const untouched = { ms: 0, received: miss.input }
      if ('bypass' in miss) {
        const reason = `${miss.bypass.by.name} sent the event on past it`
        add(link, { outcome: 'skipped', reason, ...untouched, returned: undefined })
      } else if ('mismatch' in miss && link !== visit?.hook.link && result && result.state !== 'pending') {
        add(link, { ...untouched, ...settled(result) })
      }
    }
    if (visit && visit.result.state !== 'pending') add(visit.hook.link, factsOf(visit))
    if (landing && landing.result.state !== 'pending') {
      add(undefined, { ...settled(landing.result), ms: landing.ms, received: landing.input })
    }
    descent = visit?.lastCall?.descent
  }
  return entries
}

export function ownTime({ turns }: Visit): number {
  return turns.reduce((ms, turn) => ms + turn.spentMs, 0)
}

function factsOf(visit: Visit): Facts {
  const { failure, recovery, result, input } = visit
  const facts = { ...settled(result), ms: ownTime(visit), received: input }
  if (recovery === 'caught' || recovery === 'closed') return { ...facts, outcome: 'caught' }
  if (!failure || !recovery) return facts
  const returned = recovery === 'kept' ? result.value : undefined
  return { ...facts, outcome: failure.error instanceof Overrun ? 'expired' : recovery, returned }
}

function settled({ state, value }: Future): Pick<Facts, 'outcome' | 'returned'> {
  return { outcome: state === 'rejected' ? 'rejected' : 'returned', returned: value }
}
