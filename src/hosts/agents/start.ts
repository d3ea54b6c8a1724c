import type { Model } from '../../events/model.ts'
import { problem } from '../../events/problem.ts'
import type { ToolInfo } from '../../session/host.ts'
import { NOWHERE } from '../../session/listeners.ts'
import type { Engine, Session } from '../../session/types.ts'
import type { ToolTable } from '../tools/mapping.ts'
import type { AgentOptions } from './options.ts'

/** What the mods have made of the agent's list of tools. */
export interface Offer {
  /** The tools that mods serve. */
  readonly added: readonly ToolInfo[]
  /** The host's names for the tools that they took off the list. */
  readonly removed: readonly string[]
}

/** Starts a session that has the agent's model and tools beneath it, unless the options give others. */
export function startAgentSession(
  engine: Engine,
  {
    toolTable = {},
    approvals = 'sdk',
    history = 'screen',
    models: _models,
    ...options
  }: AgentOptions<unknown>,
  { model, tools }: { readonly model: Model; readonly tools: readonly ToolInfo[] },
): Promise<Session> {
  if (approvals !== 'sdk' && approvals !== 'host') throw new TypeError("`approvals` must be 'sdk' or 'host'.")
  if (history !== 'screen' && history !== 'trust')
    throw new TypeError("`history` must be 'screen' or 'trust'.")
  return engine.startSession({
    ...options,
    host: { model, ...options.host, tools: toHookTools(tools, toolTable) },
  })
}

export function toHookTools(tools: readonly ToolInfo[], table: ToolTable): ToolInfo[] {
  return tools.map(tool => ({ ...tool, name: listedName(tool.name, table) }))
}

export async function offerOf(
  session: Session,
  tools: readonly ToolInfo[],
  table: ToolTable,
): Promise<Offer> {
  const listed = await session.listTools()
  const names = tools.map(({ name }) => name)
  return {
    added: listed.filter(({ name }) => !names.some(own => listedName(own, table) === name)),
    removed: names.filter(own => !listed.some(({ name }) => listedName(own, table) === name)),
  }
}

export function reportUnhooked(engine: Engine, tool: string): void {
  const message = `The tool ${tool} does not run through a function of the agent's, so no hook sees its calls.`
  engine.report(problem('tool-not-hooked', NOWHERE, message))
}

function listedName(name: string, table: ToolTable): string {
  const mapping = Object.hasOwn(table, name) ? table[name] : undefined
  return mapping && 'tool' in mapping ? mapping.tool : name
}
