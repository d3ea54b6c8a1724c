import type { SessionOptions } from '../../session/options.ts'
import type { ToolTable } from '../tools/mapping.ts'

/** The options of `startSession`, and those that both agent libraries take. */
export interface AgentOptions<Model> extends SessionOptions {
  /** The agent's tools in Claude Code's terms, so that existing guards match them. */
  readonly toolTable?: ToolTable | undefined
  /**
   * Who is asked when a hook wants a call approved: the SDK's own approval flow, or `host.ask`, without
   * which the call is denied. Default: `sdk`.
   */
  readonly approvals?: 'sdk' | 'host' | undefined
  /**
   * What becomes of the earlier prompts in the first history that the session gets. `screen`: the hooks see each
   * again, and what they drop or remove stays out. `trust`: they go to the model as they are. Default: `screen`.
   */
  readonly history?: 'screen' | 'trust' | undefined
  /** Models by the name that a hook asks for, such as `haiku`. Any other name gets the agent's own. */
  readonly models?: Readonly<Record<string, Model>> | undefined
}

export function modelNamed<Model>({ models = {} }: AgentOptions<Model>, name = ''): Model | undefined {
  return Object.hasOwn(models, name) ? models[name] : undefined
}
