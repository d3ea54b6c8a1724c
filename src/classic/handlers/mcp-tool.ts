import type { McpToolHandler } from '../../config/types.ts'
import { type Fields, isFields, messageOf } from '../../events/data.ts'
import { LIMITS } from '../../events/limits.ts'
import { quoted, withDetail } from '../finding.ts'
import { textOf } from './content.ts'
import { failure, printed, type Reply, TOO_LARGE } from './reply.ts'
import type { Task } from './task.ts'

const PATH = /\$\{([\w.-]+)\}/g

export async function runMcpTool({ server, tool, input = {} }: McpToolHandler, task: Task): Promise<Reply> {
  const { event, stdin, job, resources } = task
  const name = `${quoted(tool)} of MCP server ${quoted(server)}`
  if (event === 'SessionStart' && stdin.source === 'startup') {
    const fix = 'Use a "command" handler at startup, or call the tool at UserPromptSubmit.'
    return failure(
      'did-not-start',
      'mcp-tool-failed',
      `${name} cannot be called at startup, before servers connect`,
      fix,
    )
  }
  try {
    const { content, isError } = await resources.options.callMcpTool(
      server,
      tool,
      expandFields(input, stdin),
      job.signal,
    )
    const text = textOf(content)
    if (Buffer.byteLength(text) > LIMITS.handlerOutputBytes) return TOO_LARGE
    return isError ? failure('crashed', 'mcp-tool-failed', withDetail(`${name} failed`, text)) : printed(text)
  } catch (error) {
    return failure(
      'did-not-start',
      'mcp-tool-failed',
      withDetail(`${name} could not be called`, messageOf(error)),
    )
  }
}

export function expandFields(fields: Fields, stdin: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, expand(value, stdin)]))
}

/** Fills each `${a.b}` from the event. What is filled in is not expanded again. */
function expand(value: unknown, stdin: Fields): unknown {
  if (typeof value === 'string')
    return value.replace(PATH, (_, path: string) => asText(path.split('.').reduce(member, stdin)))
  if (Array.isArray(value)) return value.map(item => expand(item, stdin))
  return isFields(value) ? expandFields(value, stdin) : value
}

function member(holder: unknown, key: string): unknown {
  return typeof holder === 'object' && holder !== null && Object.hasOwn(holder, key)
    ? Reflect.get(holder, key)
    : undefined
}

function asText(value: unknown): string {
  return typeof value === 'object' && value !== null ? JSON.stringify(value) : String(value ?? '')
}
