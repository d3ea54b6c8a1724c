import type { Fields } from '../events/data.ts'
import { shapeError } from '../events/shape.ts'
import { rowOf } from '../events/table.ts'
import { Children } from '../system/process/children.ts'
import type { Answers, Call } from './answers.ts'
import { Calls } from './calls.ts'
import { CLOCK_ANSWERS } from './clock.ts'
import { envAnswers, Variables } from './env.ts'
import type { SessionFacts } from './facts.ts'
import { fsAnswers } from './fs/index.ts'
import { HTTP_ANSWERS } from './http/index.ts'
import { mcpAnswers } from './mcp.ts'
import { modelAnswers } from './model/index.ts'
import { noticeAnswers } from './notices.ts'
import { HeldPrograms, processAnswers } from './process/index.ts'
import { Launcher, type LauncherFor } from './process/launcher.ts'
import { Registries, registryAnswers } from './registries.ts'
import { sessionAnswers } from './session/index.ts'
import { settingsAnswers } from './settings.ts'
import { storeAnswers } from './store/index.ts'

export type { Call } from './answers.ts'
export type { ModNotice, SessionFacts, TranscriptRow } from './facts.ts'
export type { RegisteredCommand, RegisteredTool, Registries } from './registries.ts'
export { toResult } from './results.ts'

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
  'model.fork': ['model.complete'],
  'model.stream': ['model.complete'],
  'process.open': ['process.spawn'],
}

const STREAMS = new Set(['http.stream', 'model.stream', 'process.spawn'])

export function createNouns(facts: SessionFacts): Nouns {
  const calls = new Calls()
  const registries = new Registries()
  const variables = new Variables(facts)
  const children = new Children()
  const launcherFor: LauncherFor = ({ origin }) => new Launcher(facts, variables.seenBy(origin), children)
  const held = new HeldPrograms()
  const defaults: Answers = {
    ...CLOCK_ANSWERS,
    ...envAnswers(variables),
    ...fsAnswers(facts),
    ...HTTP_ANSWERS,
    ...mcpAnswers(facts),
    ...modelAnswers(facts),
    ...noticeAnswers(facts),
    ...processAnswers(facts, launcherFor, held),
    ...registryAnswers(registries, facts),
    ...sessionAnswers(facts, launcherFor, variables),
    ...settingsAnswers(facts),
    ...storeAnswers(facts),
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
      await held.closeAll(plugin)
    },
    async close(): Promise<void> {
      await Promise.all([calls.close(), held.closeAll(), children.stopAll()])
    },
  }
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
