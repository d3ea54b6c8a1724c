import type { Arrival, Notes, Scope } from '../mods/session.ts'

/** What a dispatch hands on to the dispatches beneath it. */
export interface Flight {
  /** May be made on first use, so read it only to pass it on. */
  readonly signal?: AbortSignal | undefined
  readonly scope?: Scope | undefined
  /** The notes of the record being written, one entry per chain. Absent when nobody keeps records. */
  readonly trace?: Notes[] | undefined
  /** When, by `performance.now()`, every hook must be done. */
  readonly deadline?: number | undefined
}

/** The flight of whatever the bottom of a chain goes on to raise. */
export function beneath(arrival: Arrival, above: Flight = {}): Flight {
  return {
    get signal(): AbortSignal {
      return arrival.signal
    },
    scope: arrival.scope,
    trace: above.trace,
    deadline: above.deadline,
  }
}

/** Reserves a chain's place in the record when it starts, so that outer chains come first. */
export function openNotes({ trace }: Flight): Notes | undefined {
  if (!trace) return undefined
  const notes: Notes = { steps: [], problems: [] }
  trace.push(notes)
  return notes
}

/** Runs one chain, and records what its bottom ran as nested inside its hooks. */
export async function nesting<Result>(
  flight: Flight,
  chain: (flight: Flight) => Promise<Result>,
): Promise<Result> {
  if (!flight.trace) return chain(flight)
  const trace: Notes[] = []
  try {
    return await chain({ ...flight, trace })
  } finally {
    const [hooks = { steps: [], problems: [] }, ...inside] = trace
    const entered = hooks.steps.filter(({ outcome }) => outcome !== 'unmatched' && outcome !== 'skipped')
    const depth = (entered.at(-1)?.depth ?? -1) + 1
    const nested = inside.map(notes => ({ ...notes, steps: notes.steps.map(step => ({ ...step, depth })) }))
    flight.trace.push(hooks, ...nested)
  }
}

export function boundOf({ deadline }: Flight): number | undefined {
  return deadline === undefined ? undefined : Math.max(0, deadline - performance.now())
}
