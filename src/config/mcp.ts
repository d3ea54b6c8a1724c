import * as v from 'valibot'
import { type Fields, isFields } from '../events/data.ts'
import type { Position } from '../events/problem.ts'
import type { Located } from './files/document.ts'
import { isRemark, type Reader } from './files/reader.ts'
import { fit, mapOf, objectOf, text, texts } from './files/shape.ts'
import { pluginDataDir } from './locations.ts'
import type { Environment, Plugin } from './types.ts'

const LOCAL = objectOf({ command: text, args: v.optional(texts), env: v.optional(mapOf(text)) })
const REMOTE = objectOf({ url: text, headers: v.optional(mapOf(text)) })

const PLACEHOLDER = /\$\{([\w.]+)(?::-([^{}]*))?\}/g
const FILLED_FIELDS = ['command', 'args', 'env', 'cwd', 'url', 'headers']

export interface Server {
  readonly definition: Fields
  readonly at: Position
  readonly reader: Reader
}

export type Servers = ReadonlyMap<string, Server>

/** Reads `{ name: server }` objects. A later server replaces an earlier one of the same name. */
export function readServers(tables: readonly Located[], reader: Reader): Servers {
  const servers = new Map<string, Server>()
  for (const [name, at] of tables.flatMap(table => table.entries())) {
    const definition = at.value
    if (isRemark(name) && !isFields(definition)) continue
    const { mismatches } = fit<unknown>(
      at.at('url').isPresent ? REMOTE : LOCAL,
      at,
      `the MCP server "${name}"`,
    )
    for (const mismatch of mismatches) reader.report('invalid-mcp-server', mismatch.at, mismatch.message)
    if (mismatches.length === 0 && isFields(definition)) servers.set(name, { definition, at, reader })
  }
  return servers
}

export interface Surroundings {
  readonly env: Environment
  /** The `env` setting, as far as it reaches this server. */
  readonly envSetting?: Environment
  readonly projectDir: string
  readonly dataDir?: string
}

/** Fills `${NAME}`, `${NAME:-default}` and `${user_config.KEY}`, in one pass, so that a value stays text. */
export function fillServer(
  server: Server,
  { env, envSetting, projectDir, dataDir }: Surroundings,
  plugin?: Plugin,
): Fields {
  const own = plugin && {
    CLAUDE_PLUGIN_ROOT: plugin.root,
    ...(dataDir && { CLAUDE_PLUGIN_DATA: pluginDataDir(dataDir, plugin) }),
  }
  const added = { ...envSetting, ...own }
  const options = Object.entries(plugin?.options ?? {})
  const values = new Map([
    ...Object.entries({ ...env, ...added, CLAUDE_PROJECT_DIR: projectDir }),
    ...options.map(([key, value]) => [`user_config.${key}`, String(value)] as const),
  ])

  function fillText(placeholder: string, name: string, fallback: string | undefined): string {
    const value = values.get(name) || (fallback ?? values.get(name))
    if (value !== undefined) return value
    server.reader.report(
      'mcp-variable-unset',
      server.at,
      `${placeholder} has no value, so it stays as written.`,
    )
    return placeholder
  }

  function fill(value: unknown): unknown {
    if (typeof value === 'string') return value.replace(PLACEHOLDER, fillText)
    if (Array.isArray(value)) return value.map(fill)
    return isFields(value)
      ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, fill(item)]))
      : value
  }

  const filled = Object.fromEntries(
    Object.entries(server.definition).map(([key, value]) => [
      key,
      FILLED_FIELDS.includes(key) ? fill(value) : value,
    ]),
  )
  const takesVariables = filled.url === undefined && Object.keys(added).length > 0
  return takesVariables ? { ...filled, env: Object.assign(added, filled.env) } : filled
}
