import type { Plugin, PluginOptions } from '../../config/types.ts'
import type { Problem, Site } from '../../events/problem.ts'
import type { Bench } from './bench.ts'
import type { Spelling } from './trials/decoys.ts'
import type { Source } from './trials/source.ts'
import type { Series, Trial } from './trials/trial.ts'

/** What a hook did to an event, worded to follow "it". */
export type Verdict = 'refuses' | 'asks' | 'allows' | 'rewrites' | 'answers' | 'adds context'

export interface Observation {
  /** Absent when the hook changed nothing. */
  readonly verdict?: Verdict | undefined
  readonly problems: readonly Problem[]
  /** Another event would only wait as long for the same failure. */
  readonly isStuck?: boolean
  /** In a watched trial, a fault in the hook's own code that it caught itself. */
  readonly swallowed?: string | undefined
}

/** One classic handler or one mod hook, on one event. */
export interface Subject {
  readonly site: Site
  readonly event: string
  readonly source: Source
  readonly series: readonly Series[]
  readonly spelling: Spelling
  /** Resolves to undefined when the trial does not reach the hook. */
  fire(trial: Trial, bench: Bench): Promise<Observation | undefined>
}

/** Values for the options that a person would have filled in: the defaults, and made-up ones where one is required. */
export function optionsFor({ userConfig, storedOptions }: Plugin, bench: Bench): PluginOptions {
  const samples = { string: 'example', number: 1, boolean: true, directory: bench.project, file: 'README.md' }
  const values = Object.entries(userConfig).flatMap(([key, field]) => {
    const stored = field.sensitive ? undefined : storedOptions[key]
    const sample = field.options?.[0] ?? field.min ?? samples[field.type]
    const value = stored ?? field.default ?? (field.required ? sample : undefined)
    return value === undefined ? [] : [[key, value] as const]
  })
  return Object.fromEntries(values)
}
