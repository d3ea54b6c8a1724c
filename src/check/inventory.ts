import { relative } from 'node:path'
import type { Handler } from '../config/types.ts'
import { isFields } from '../events/data.ts'
import type { Position } from '../events/problem.ts'
import type { HandlerReading } from './classic/index.ts'
import { sortedSet } from './finding.ts'
import type { ModReading } from './mods/index.ts'

export interface InventoryHook extends Position {
  readonly event: string
  readonly type: 'mod' | Handler['type']
  readonly matcher?: string | undefined
}

/** What one plugin or settings file does, as far as its source spells it. */
export interface Inventory {
  readonly plugin: string
  readonly hooks: readonly InventoryHook[]
  /** Methods of `$`, MCP tools, and `model` for a prompt or agent handler. */
  readonly calls: readonly string[]
  /** Environment variables. */
  readonly reads: readonly string[]
  /** Programs, and scripts by their path in the plugin. */
  readonly runs: readonly string[]
  readonly hosts: readonly string[]
}

export function inventoryOf(
  plugin: string,
  readings: readonly HandlerReading[],
  { scan, programs = [] }: Partial<ModReading> = {},
): Inventory {
  const handlers = readings.map(({ handler }) => handler)
  const runs = readings.flatMap(({ run }) => run ?? [])
  const scripts = runs.flatMap(({ uses, handler }) =>
    uses.map(({ script }) => ({ ...script, root: handler.source.root })),
  )
  const { calls, env, hosts } = scan?.uses ?? {}
  return {
    plugin,
    hooks: [
      ...(scan?.hooks ?? []).map(({ pattern, file, line }) => ({
        event: pattern,
        type: 'mod' as const,
        file,
        line,
      })),
      ...handlers.map(({ event, type, matcher, file, line }) => ({ event, type, matcher, file, line })),
    ],
    calls: sortedSet([...textsIn(calls).map(name => `$.${name}`), ...handlers.flatMap(callOf)]),
    reads: sortedSet([
      ...textsIn(env, 'reads'),
      ...scripts.flatMap(({ variables }) =>
        variables.map(({ name }) => name).filter(name => /^[A-Z]/.test(name)),
      ),
      ...handlers.flatMap(handler => (handler.type === 'http' && handler.allowedEnvVars) || []),
    ]),
    runs: sortedSet([
      ...programs,
      ...runs.flatMap(run => [...run.programs]),
      ...scripts.flatMap(({ source: { file }, root }) =>
        file && root ? relative(root, file) : (file ?? []),
      ),
    ]),
    hosts: sortedSet([
      ...textsIn(hosts, 'named'),
      ...handlers.flatMap(handler => (handler.type === 'http' ? new URL(handler.url).host : [])),
    ]),
  }
}

function callOf(handler: Handler): string[] {
  if (handler.type === 'mcp_tool') return [`${handler.server} ${handler.tool}`]
  return handler.type === 'prompt' || handler.type === 'agent' ? ['model'] : []
}

function textsIn(value: unknown, key?: string): string[] {
  const list = key && isFields(value) ? value[key] : value
  return Array.isArray(list) ? list.map(String) : []
}
