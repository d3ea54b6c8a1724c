import { applySwitches, isProtected } from '../../config/switches.ts'
import type { Configuration, Handler } from '../../config/types.ts'
import { CLASSIC_EVENTS, type ClassicEvent, type ClassicRow } from '../../events/classic/table.ts'
import type { Fields } from '../../events/data.ts'
import type { Part } from '../options.ts'
import type { Match } from './match.ts'
import { testMatcher } from './matcher.ts'

/** Tool names are few, but file names are not. */
const MOST_CACHED_SUBJECTS = 256

/** A handler on an event, whether it may run or not. */
export interface Entry {
  readonly handler: Handler
  /** Set when it is switched off, to the reason. */
  readonly whyOff?: string
  /** The only subagent whose events it hears. */
  readonly agentId?: string | undefined
}

/** What the matchers make of one value of the event's subject. */
export interface Matching {
  readonly all: readonly (Entry & { readonly match: Match })[]
  /** No handler can run, and no matcher has a trap to report. */
  readonly isQuiet: boolean
}

interface Listing {
  readonly entries: readonly Entry[]
  readonly bySubject: Map<string, Matching>
}

/** One session's handlers by event, with what their matchers said last time. */
export class Roster {
  #configuration: Configuration
  readonly #added = new Set<Entry>()
  readonly #spent = new WeakSet<Handler>()
  readonly #listings = {
    managed: new Map<string, Listing>(),
    others: new Map<string, Listing>(),
    all: new Map<string, Listing>(),
  }

  constructor(configuration: Configuration) {
    this.#configuration = configuration
  }

  reconfigure(configuration: Configuration): void {
    this.#configuration = configuration
    this.#forget()
  }

  add(handlers: readonly Handler[], agentId: string | undefined): () => void {
    const entries = handlers.map(handler => ({ handler, agentId }))
    for (const entry of entries) this.#added.add(entry)
    this.#forget()
    return () => {
      for (const entry of entries) this.#added.delete(entry)
      this.#forget()
    }
  }

  /** Takes a `once` handler out of play. */
  spend(handler: Handler): void {
    this.#spent.add(handler)
    this.#forget()
  }

  entries(event: ClassicEvent, part?: Part): readonly Entry[] {
    return this.#listing(event, part).entries
  }

  match(event: ClassicEvent, stdin: Fields, part?: Part): Matching {
    const { entries, bySubject } = this.#listing(event, part)
    const { matcher: subject }: ClassicRow = CLASSIC_EVENTS[event]
    const value = subject ? String(stdin[subject.field] ?? '') : ''
    const known = bySubject.get(value)
    if (known) return known
    const all = entries.map(entry => ({
      ...entry,
      match: testMatcher(entry.handler.matcher, subject, value),
    }))
    const isQuiet = all.every(({ whyOff, match }) => whyOff || (match.kind === 'miss' && !match.finding))
    if (bySubject.size === MOST_CACHED_SUBJECTS) bySubject.clear()
    const matching = { all, isQuiet }
    bySubject.set(value, matching)
    return matching
  }

  #listing(event: ClassicEvent, part: Part | undefined): Listing {
    const listings = this.#listings[part ?? 'all']
    const listing = listings.get(event) ?? { entries: this.#list(event, part), bySubject: new Map() }
    listings.set(event, listing)
    return listing
  }

  #list(event: ClassicEvent, part: Part | undefined): Entry[] {
    const { handlers, disabled } = this.#configuration
    const entries: Entry[] = [
      ...handlers.map(handler => ({ handler })),
      ...[...this.#added].map(entry => ({ ...entry, whyOff: this.#whyOff(entry.handler) })),
      ...disabled.map(({ handler, why }) => ({ handler, whyOff: why })),
    ]
    return entries.filter(
      ({ handler }) => handler.event === event && (!part || part === this.#partOf(handler)),
    )
  }

  /** Under managed settings, all of the organization's handlers judge what a user's handler rewrote. */
  #partOf({ source }: Handler): Part {
    const isManaged = this.#configuration.layers.some(({ kind }) => kind === 'managed')
    return isProtected(source) && (isManaged || source.plugin?.isDiscovered) ? 'managed' : 'others'
  }

  #whyOff(handler: Handler): string | undefined {
    if (this.#spent.has(handler)) return 'it has `once`, and has already succeeded'
    return applySwitches(this.#configuration.switches, [handler]).disabled[0]?.why
  }

  #forget(): void {
    for (const listings of Object.values(this.#listings)) listings.clear()
  }
}
