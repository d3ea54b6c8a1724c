export { StoppedByHookError } from '../agents/stopped.ts'
export type { ToolTable } from '../tools/mapping.ts'
export { type HookAgentOptions, type HookedAgent, hookAgent } from './agent.ts'
