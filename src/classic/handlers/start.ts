import { defaultTimeout } from '../../events/classic/row.ts'
import type { Scene } from '../scene.ts'
import { runCommand } from './command.ts'
import { runMcpTool } from './mcp-tool.ts'
import { runPrompt } from './prompt.ts'
import type { Reply } from './reply.ts'
import type { Task } from './task.ts'

export function startTask(task: Task, boundMs: number | undefined): void {
  task.job.start(timeoutMs(task, boundMs), () => run(task))
}

function timeoutMs({ handler, row }: Scene, boundMs: number | undefined): number {
  const usual = defaultTimeout(row, handler.type) * 1000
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
