import type { HandlerType } from '../../events/classic/table.ts'
import type { Scene } from '../scene.ts'
import { runCommand } from './command.ts'
import { runMcpTool } from './mcp-tool.ts'
import { runPrompt } from './prompt.ts'
import type { Reply } from './reply.ts'
import type { Task } from './task.ts'

/** In seconds. */
const DEFAULT_TIMEOUTS: Readonly<Record<HandlerType, number>> = {
  command: 600,
  http: 600,
  mcp_tool: 600,
  prompt: 30,
  agent: 60,
}

export function startTask(task: Task, boundMs: number | undefined): void {
  task.job.start(timeoutMs(task, boundMs), () => run(task))
}

function timeoutMs({ handler, row }: Scene, boundMs: number | undefined): number {
  const usual = Math.min(DEFAULT_TIMEOUTS[handler.type], row.timeout ?? Infinity) * 1000
  return Math.min(
    handler.timeout === undefined ? (boundMs ?? usual) : handler.timeout * 1000,
    boundMs ?? Infinity,
  )
}

async function run(task: Task): Promise<Reply> {
  const { handler } = task
  switch (handler.type) {
    case 'command':
      return runCommand(handler, task)
    case 'mcp_tool':
      return runMcpTool(handler, task)
    case 'prompt':
      return runPrompt(handler, task)
    case 'http':
      return (await import('./http.ts')).runHttp(handler, task)
    case 'agent':
      return (await import('./agent.ts')).runAgent(handler, task)
  }
}
