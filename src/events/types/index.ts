// `hookchain/mod`: types only, so a mod may import them and still load anywhere.
export type { Api } from './api.ts'
export type {
  ChunkOf,
  CustomEvents,
  CustomNouns,
  EventName,
  HookStream,
  InputOf,
  ResultOf,
  StreamingEvent,
  ValueOf,
} from './events.ts'
export type { CatchHandler, Hook, Next, On, Options, Register, TraceEntry } from './hooks.ts'
export type { Matcher, Pattern, Selected } from './patterns.ts'
export type { Element, Surface } from './records.ts'
export type { ToolInputs } from './tools.ts'
