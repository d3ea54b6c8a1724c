import type { Configuration, Environment, Handler } from '../config/types.ts'
import type { Fields } from '../events/data.ts'
import type { ContentBlock, Model, ModelMessage, ModelTool } from '../events/model.ts'
import type { Problem, Report } from '../events/problem.ts'
import type { Step } from '../events/record.ts'
import type { InterpreterPool } from './ahead/pool.ts'
import type { Reply } from './handlers/reply.ts'

/** A tool for `agent` handlers. */
export interface AgentTool extends ModelTool {
  run(input: Fields, signal: AbortSignal): string | Promise<string>
}

/** What a background handler left for the model. */
export interface BackgroundResult {
  readonly plugin: string
  /** Goes with the next request. */
  readonly context: readonly string[]
  /** Set when an `asyncRewake` handler exited 2, to the text that starts a new turn. */
  readonly wake?: string
}

export interface RunnerOptions {
  readonly sessionId: string
  readonly projectDir: string
  /** All that handlers inherit. Later changes reach all handlers but the organization's. */
  readonly env: Environment
  readonly dataDir: string
  readonly configuration: Configuration
  /** Without it, no interpreter is started ahead. */
  readonly interpreters?: InterpreterPool | undefined
  readonly model?: Model | undefined
  /** Beside the read-only tools. One with the same name replaces ours. */
  readonly agentTools?: readonly AgentTool[] | undefined
  callMcpTool(
    server: string,
    tool: string,
    input: Fields,
    signal: AbortSignal,
  ): Promise<{ readonly content: readonly ContentBlock[]; readonly isError?: boolean }>
  failsClosed(handler: Handler): boolean
  /** The conversation so far, for `prompt` handlers at Stop. */
  conversation(): readonly ModelMessage[]
  /** Hears every problem, those also written to a run's notes included. */
  readonly report: Report
  /** Hears each `systemMessage`. */
  onMessage(plugin: string, text: string): void
  onBackground(result: BackgroundResult): void
  /** Hears what each handler did, before it is read. */
  readonly onReply?: ((reply: Reply) => void) | undefined
}

/** The organization's handlers, or all the rest. */
export type Part = 'managed' | 'others'

export interface ExplainOptions {
  /** Default: both. */
  readonly part?: Part | undefined
  /** Gets a step for every handler on the event. */
  readonly notes?: { readonly steps: Step[]; readonly problems: Problem[] } | undefined
  /** The depth of those steps. Default: 0. */
  readonly depth?: number | undefined
}

export interface RunOptions extends ExplainOptions {
  /** Aborting it ends the handlers and rejects the run. */
  readonly signal?: AbortSignal | undefined
  /** Replaces the default timeout and caps each handler's own, as at SessionEnd. */
  readonly boundMs?: number | undefined
}
