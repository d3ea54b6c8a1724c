import type { Model, Runner } from '@openai/agents'
import type { Engine, Session } from '../../session/types.ts'
import type { Calls } from '../agents/calls.ts'
import type { AgentOptions } from '../agents/options.ts'
import type { Prompts } from '../agents/prompts.ts'
import type { Offer } from '../agents/start.ts'

export type AnyAgent = Parameters<Runner['run']>[0]

export interface HookAgentOptions extends AgentOptions<Model | string> {
  /** Default: a new `Runner` with the SDK's defaults. */
  readonly runner?: Runner | undefined
}

/** What lasts from one run of the agent to the next. */
export interface Conversation {
  readonly engine: Engine
  readonly session: Session
  readonly options: HookAgentOptions
  readonly runner: Runner
  readonly calls: Calls
  readonly prompts: Prompts
  /** What hooks gave the model that no tool's output could carry. */
  readonly context: string[]
  /** That of the current run. */
  signal: AbortSignal | undefined
  offer(): Promise<Offer>
}
