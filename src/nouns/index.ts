import { type Fields, isFields } from '../events/data.ts'
import { shapeError } from '../events/shape.ts'
import { rowOf } from '../events/table.ts'
import type { Answers, Call } from './answers.ts'
import { Calls } from './calls.ts'
import { CLOCK_ANSWERS } from './clock.ts'
import { envAnswers } from './env.ts'
import type { SessionFacts } from './facts.ts'
import { mcpAnswers } from './mcp.ts'
import { noticeAnswers } from './notices.ts'
import { Registries, registryAnswers } from './registries.ts'
import { settingsAnswers } from './settings.ts'

export type { Call } from './answers.ts'
export type { ModNotice, SessionFacts, TranscriptRow } from './facts.ts'
export type { RegisteredCommand, RegisteredTool, Registries } from './registries.ts'

/** Gives a promise of the bare value, or for a call that streams an async generator. */
export type NounAnswer = (e: Fields, call: Call) => unknown

/** What answers one session's `$` calls by default. */
export interface Nouns {
  /** By event name. It has no prototype. */
  readonly answers: Readonly<Record<string, NounAnswer>>
  readonly registries: Registries
  /** Forgets what one load of a plugin added or opened. */
  dropPlugin(plugin: string): Promise<void>
  /** Ends every wait, request and program, and lets writes finish. `facts.mcp` is the session's to close. */
  close(): Promise<void>
}

/** Calls that do the work of others. A host that replaces or withholds one of those must not be bypassed. */
export const RELIES_ON: Readonly<Record<string, readonly string[]>> = {
  'fs.ancestors': ['fs.read'],
  'fs.copy': ['fs.read', 'fs.write'],
  'fs.rename': ['fs.read', 'fs.write'],
  'fs.remove': ['fs.write'],
  'http.stream': ['http.fetch'],
  'model.classify': ['model.complete'],
  'model.stream': ['model.complete'],
  'process.open': ['process.spawn'],
}

const STREAMS = new Set(['http.stream', 'model.stream', 'process.spawn'])

export function createNouns(facts: SessionFacts): Nouns {
  const calls = new Calls()
  const registries = new Registries()
  const defaults: Answers = {
    ...CLOCK_ANSWERS,
    ...envAnswers(facts),
    ...mcpAnswers(facts),
    ...noticeAnswers(facts),
    ...registryAnswers(registries, facts),
    ...settingsAnswers(facts),
  }
  const answers: Record<string, NounAnswer> = Object.create(null)
  for (const [event, answer] of Object.entries(defaults)) {
    answers[event] = tracked(event, answer as NounAnswer, calls)
  }
  return {
    answers,
    registries,
    async dropPlugin(plugin): Promise<void> {
      registries.dropPlugin(plugin)
    },
    async close(): Promise<void> {
      await calls.close()
    },
  }
}

/** A call's bare value as the result that hooks see. A versioned read keeps its version beside the value. */
export function toResult(event: string, e: Fields, value: unknown): Fields {
  return event === 'store.get' && e.isVersioned === true && isFields(value) ? value : { value }
}

function tracked(event: string, answer: NounAnswer, calls: Calls): NounAnswer {
  const row = rowOf(event)
  const checked: NounAnswer = (e, call) => {
    const error = row && shapeError(row.input, e)
    if (error) throw new Error(`$.${event} cannot take this input. ${error}`)
    return answer(e, call)
  }
  return STREAMS.has(event)
    ? (e, call) => calls.stream(call, own => checked(e, own) as AsyncGenerator)
    : (e, call) => calls.run(call, own => checked(e, own))
}
