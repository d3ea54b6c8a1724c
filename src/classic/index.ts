export { CAN_START_AHEAD, InterpreterPool } from './ahead/pool.ts'
export { fromModResult, toModResult } from './mod-result.ts'
export type {
  AgentTool,
  BackgroundResult,
  ExplainOptions,
  Part,
  RunnerOptions,
  RunOptions,
} from './options.ts'
export { type ClassicOutcome, type Decision, mergeOutcomes, NO_OUTCOME } from './outcome.ts'
export { ClassicRunner } from './runner.ts'
