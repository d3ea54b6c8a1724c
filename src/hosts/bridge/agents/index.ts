import type { Agent } from './agent.ts'
import { CODEX } from './codex.ts'
import { GEMINI } from './gemini.ts'

export const AGENTS = { codex: CODEX, gemini: GEMINI } satisfies Record<string, Agent>

export type AgentName = keyof typeof AGENTS

export function isAgentName(name: string): name is AgentName {
  return Object.hasOwn(AGENTS, name)
}
