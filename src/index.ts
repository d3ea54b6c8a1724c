export { type AnthropicModelOptions, anthropicModel } from './classic/anthropic-model.ts'
export type { AgentTool, ClassicOutcome } from './classic/index.ts'
export type { ClassicEvent } from './events/classic/table.ts'
export type { Fields } from './events/data.ts'
export type {
  ContentBlock,
  Model,
  ModelMessage,
  ModelReply,
  ModelRequest,
  ModelTool,
} from './events/model.ts'
export type { Origin, PluginTier, Tier } from './events/origin.ts'
export { describeProblem, LoadError, type Problem, type ProblemCode } from './events/problem.ts'
export type { Change, DispatchRecord, Step, StepOutcome } from './events/record.ts'
export type {
  ChunkOf,
  CustomEvents,
  CustomNouns,
  EventName,
  InputOf,
  ResultOf,
  ValueOf,
} from './events/types/index.ts'
export type { HookStream } from './mods/session.ts'
export { createEngine } from './session/engine.ts'
export type * from './session/host.ts'
export type * from './session/options.ts'
export type * from './session/outcomes.ts'
export type * from './session/types.ts'
export type * from './ui/host/types.ts'
export { findAll, textOf } from './ui/tree/query.ts'
