import { hears } from '../chain/patterns.ts'
import { type Fields, messageOf } from '../events/data.ts'
import { ENGINE } from '../events/origin.ts'
import type { DispatchOptions, Notes } from '../mods/session.ts'
import type { Conversation } from './conversation.ts'
import { beneath, boundOf, type Flight, openNotes } from './flight.ts'

/** The bottom of a chain. It gets the event as the hooks left it. */
export type Bottom<Result = unknown> = (input: Fields, flight: Flight) => Result | Promise<Result>

/** Sends an event down the mods' chain to `bottom`. Every event that a session raises goes this way. */
export async function raise(
  conversation: Conversation,
  event: string,
  input: Fields,
  flight: Flight,
  bottom: Bottom,
  { skipsUsers }: Pick<DispatchOptions, 'skipsUsers'> = {},
): Promise<Fields> {
  const { mods } = conversation
  // The mods keep `session.start` even when none hears it, for one that is reloaded later.
  const result =
    mods.hears(event) || event === 'session.start'
      ? await mods.dispatch(event, input, { ...dispatchOptions(flight, bottom), skipsUsers })
      : await bottom(input, flight)
  return result as Fields
}

/** Explains, in the record, the mods' hooks on an event that was never raised. */
export function skipMods({ loaded }: Conversation, event: string, flight: Flight, why: string): void {
  const notes = openNotes(flight)
  if (!notes) return
  const skipped = { event, kind: 'mod', depth: 0, outcome: 'skipped', why, ms: 0, changes: [] } as const
  for (const { name: plugin, tier, program } of loaded.mods) {
    for (const { pattern, file, line } of program.scan.hooks) {
      if (hears(pattern, tier, event)) notes.steps.push({ ...skipped, plugin, file, line })
    }
  }
}

export function dispatchOptions(flight: Flight, bottom: Bottom): DispatchOptions {
  return {
    core: arrival => bottom(arrival.input, beneath(arrival, flight)),
    signal: flight.signal,
    scope: flight.scope,
    notes: openNotes(flight),
    boundMs: boundOf(flight),
  }
}

/** Runs `work` as one dispatch, with a record of its own unless it is already part of one. */
export function recorded<Outcome>(
  conversation: Conversation,
  event: string,
  input: Fields,
  flight: Flight,
  work: (flight: Flight) => Promise<Outcome>,
): Promise<Outcome> {
  const record = startRecord(conversation, event, input, flight)
  return record ? record.closeWith(work(record.flight)) : work(flight)
}

export interface OpenRecord {
  readonly flight: Flight
  /** Hands the record to the host when `outcome` settles, and settles likewise. */
  closeWith<Outcome>(outcome: Promise<Outcome>): Promise<Outcome>
}

export function startRecord(
  { id: sessionId, onRecord }: Conversation,
  event: string,
  input: Fields,
  flight: Flight,
): OpenRecord | undefined {
  if (!onRecord || flight.trace) return undefined
  const trace: Notes[] = []
  const head = { sessionId, event, origin: flight.scope?.origin ?? ENGINE, input, startedAt: Date.now() }
  const start = performance.now()
  const close = (ending: { outcome: unknown; error?: string }): void =>
    onRecord({
      ...head,
      ...ending,
      ms: performance.now() - start,
      steps: trace.flatMap(notes => notes.steps),
      problems: trace.flatMap(notes => notes.problems),
    })
  return {
    flight: { ...flight, trace },
    closeWith: pending =>
      pending.then(
        outcome => {
          close({ outcome })
          return outcome
        },
        error => {
          close({ outcome: undefined, error: messageOf(error) })
          throw error
        },
      ),
  }
}

/** `raise`, as a dispatch of its own. */
export function announce(
  conversation: Conversation,
  event: string,
  input: Fields,
  flight: Flight,
  bottom: Bottom,
): Promise<Fields> {
  return recorded(conversation, event, input, flight, own => raise(conversation, event, input, own, bottom))
}
