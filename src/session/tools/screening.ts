import { isDeepStrictEqual } from 'node:util'
import { type ClassicOutcome, mergeOutcomes, NO_OUTCOME } from '../../classic/index.ts'
import type { Fields } from '../../events/data.ts'
import { MANAGED_FIRST, refuses, runManaged, runOthers, skipOthers } from '../classic.ts'
import type { Conversation } from '../conversation.ts'
import type { Flight } from '../flight.ts'
import { skipMods } from '../raise.ts'

/** An input, and what PreToolUse hooks said about it. */
export interface Screened {
  /** With their rewrites applied. */
  readonly input: Fields
  /** What the managed hooks alone said about this very input. */
  readonly managed: ClassicOutcome
  readonly outcome: ClassicOutcome
}

/** PreToolUse for one call. Whoever rewrites the input, the managed hooks have the last look at it. */
export class Screening {
  readonly #conversation: Conversation
  readonly #fields: Fields
  #judged: Screened | undefined

  /** `fields` are the event's own, of which only `tool_input` varies. */
  constructor(conversation: Conversation, fields: Fields) {
    this.#conversation = conversation
    this.#fields = fields
  }

  /** The managed hooks' latest word. */
  get managed(): ClassicOutcome {
    return this.#judged?.managed ?? NO_OUTCOME
  }

  /** Asks the managed hooks, unless this is the input that they last let through. */
  async judge(input: Fields, flight: Flight): Promise<Screened> {
    const last = this.#judged
    if (last && !holdsBack(last.managed) && isDeepStrictEqual(input, last.input)) return { ...last, input }
    const fields = { ...this.#fields, tool_input: input }
    const managed = await runManaged(this.#conversation, 'PreToolUse', fields, flight)
    this.#judged = { input: managed.updatedInput ?? input, managed, outcome: managed }
    return this.#judged
  }

  /** The managed hooks, then the mods with the other handlers, then the managed hooks if those rewrote. */
  async screen(given: Fields, flight: Flight): Promise<Screened> {
    const first = await this.judge(given, flight)
    if (holdsBack(first.managed)) {
      skipMods(this.#conversation, 'classic.PreToolUse', flight, MANAGED_FIRST)
      this.skipOthers(flight, MANAGED_FIRST)
      return first
    }
    const fields = { ...this.#fields, tool_input: first.input }
    const others = await runOthers(this.#conversation, 'PreToolUse', fields, flight)
    const { input, managed } = others.updatedInput ? await this.judge(others.updatedInput, flight) : first
    const outcome = mergeOutcomes(managed, others)
    const updatedInput = input === given || outcome.blocked ? null : input
    return { input, managed, outcome: { ...outcome, updatedInput } }
  }

  skipOthers(flight: Flight, why: string): void {
    skipOthers(this.#conversation, 'PreToolUse', flight, why)
  }
}

/** True when the tool must not run now. */
export function holdsBack(outcome: ClassicOutcome): boolean {
  return refuses(outcome) || outcome.decision === 'defer'
}
