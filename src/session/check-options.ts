import * as v from 'valibot'
import { isFolder } from '../config/files/text.ts'
import { type Fields, isFields } from '../events/data.ts'
import { nearMiss } from '../events/near-miss.ts'
import { shapeError } from '../events/shape.ts'
import { EVENTS } from '../events/table.ts'
import { RELIES_ON } from '../nouns/index.ts'
import { SHAPES } from '../ui/requests.ts'
import { vocabularyOf } from './load.ts'
import type { EngineOptions, SessionOptions } from './options.ts'

// A misspelled option would quietly leave a guard unloaded or a capability open, so each one is checked.

const text = v.optional(v.string())
const flag = v.optional(v.boolean())
const listener = v.optional(v.function())
const object = v.custom<Fields>(isFields)
const source = v.union([v.string(), object])
const plugin = v.lazy(entry => (isFields(entry) ? v.object({ path: v.string() }) : v.string()))
const settings = v.optional(v.union([source, v.array(source)]))

const SESSION_HOST = {
  answers: v.optional(v.record(v.string(), v.union([v.function(), v.literal(false)]))),
  checkPermission: listener,
  ask: listener,
  model: listener,
  onNotice: listener,
  onPrompt: listener,
  tools: v.optional(v.array(v.object({ name: v.string(), description: v.string() }))),
  runTool: listener,
  agentTools: v.optional(v.array(v.object({ name: v.string(), run: v.function() }))),
}

const HOST = {
  ...SESSION_HOST,
  events: v.optional(v.array(v.string())),
  nouns: v.optional(v.record(v.string(), v.record(v.string(), v.function()))),
}

const ENGINE = {
  plugins: v.optional(v.array(plugin)),
  settings,
  managedSettings: settings,
  discover: flag,
  trustProject: flag,
  projectDir: text,
  managedDir: text,
  safeMode: flag,
  host: v.optional(object),
  failClosed: v.optional(v.union([v.boolean(), v.array(v.string())])),
  dataDir: text,
  sandboxMemoryBytes: v.optional(v.pipe(v.number(), v.minValue(1, '`sandboxMemoryBytes` must be above 0.'))),
  startAhead: flag,
  onProblem: listener,
  onRecord: listener,
} satisfies Record<keyof EngineOptions, unknown>

const SESSION = {
  cwd: v.string(),
  id: text,
  source: v.optional(v.picklist(['startup', 'resume', 'clear', 'fork'])),
  env: v.optional(object),
  storeScope: text,
  transcriptPath: text,
  permissionMode: text,
  modelName: text,
  surface: v.optional(SHAPES.site.entries.surface),
  host: v.optional(object),
} satisfies Record<keyof SessionOptions, unknown>

export function checkEngineOptions(options: EngineOptions): void {
  checkFields('createEngine', ENGINE, options)
  checkFields("The engine's host", HOST, options.host ?? {})
  checkAnswers(options.host?.answers, options.host)
}

export function checkSessionOptions(options: SessionOptions, engineHost: EngineOptions['host']): void {
  checkFields('startSession', SESSION, options)
  checkFields("A session's host", SESSION_HOST, options.host ?? {})
  checkAnswers(options.host?.answers, engineHost)
  if (!isFolder(options.cwd))
    throw new TypeError(`A session cannot start in ${options.cwd}: it is not a folder.`)
}

function checkFields(taker: string, entries: v.ObjectEntries, value: object): void {
  const error = shapeError(v.object(entries), value)
  if (error) throw new TypeError(`${taker} cannot take these options. ${error}`)
  checkNames(`${taker} has no option`, Object.keys(value), Object.keys(entries))
}

function checkAnswers(answers: object | undefined, host: EngineOptions['host']): void {
  if (!answers) return
  const { events, nouns } = vocabularyOf(host)
  const methods = Object.entries(nouns).flatMap(([noun, names]) => names.map(name => `${noun}.${name}`))
  const known = [...Object.keys(EVENTS), ...Object.keys(RELIES_ON), ...events, ...methods]
  const globs = known.map(event => event.replace(/\..*/, '.*'))
  checkNames('In `host.answers`, there is no event', Object.keys(answers), [...known, ...globs])
}

function checkNames(complaint: string, names: readonly string[], known: readonly string[]): void {
  const unknown = names.find(name => !known.includes(name))
  if (unknown === undefined) return
  const meant = nearMiss(unknown, known)
  throw new TypeError(`${complaint} "${unknown}".${meant ? ` Did you mean "${meant}"?` : ''}`)
}
