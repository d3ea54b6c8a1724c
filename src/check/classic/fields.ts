// A handler's fields that are well formed, and still do not do what they seem to.
import { quoted } from '../../classic/finding.ts'
import type { CommandHandler, Handler, HttpHandler, McpToolHandler } from '../../config/types.ts'
import { BUDGETS } from '../../events/limits.ts'
import { type Findings, found } from '../finding.ts'
import { checkField } from './input.ts'
import { rowOf } from './subject.ts'

const SHORTEST_TIMEOUT = 0.2
const HOUR = 3600

export function* checkFields(handler: Handler): Findings {
  yield* checkTimeout(handler)
  yield* checkOnce(handler)
  if (handler.type === 'command' || handler.type === 'http') yield* checkOnFailure(handler)
  if (handler.type === 'command') yield* checkOptions(handler)
  if (handler.type === 'http') yield* checkHttp(handler)
  if (handler.type === 'mcp_tool') yield* checkMcpTool(handler)
  if (handler.type === 'prompt' && handler.event.startsWith('Permission')) {
    const message = `A prompt handler's verdict does nothing at ${handler.event}.`
    yield found('block-ignored', handler, message, 'Move it to PreToolUse.')
  }
}

function* checkTimeout(handler: Handler): Findings {
  const { timeout, event, source } = handler
  if (timeout === undefined) return
  // A round number of hours is meant: such a handler waits for a person.
  if (timeout >= 1000 && timeout % 500 === 0 && timeout % HOUR !== 0) {
    const message = `A timeout is in seconds, so a handler that hangs holds the session for ${Math.round(timeout / 60)} minutes.`
    yield found('timeout-unlikely', handler, message, `Write ${timeout / 1000} if you meant milliseconds.`)
  } else if (timeout < SHORTEST_TIMEOUT) {
    const message = `${timeout} seconds is hardly enough to start. A handler that runs out of time does not block.`
    yield found('timeout-unlikely', handler, message, 'Allow it a few seconds.')
  } else if (event === 'SessionEnd' && source.plugin && timeout * 1000 > BUDGETS.sessionEndMs) {
    yield found(
      'timeout-capped',
      handler,
      `SessionEnd handlers share ${BUDGETS.sessionEndMs / 1000} seconds, and a plugin's timeout does not raise that.`,
    )
  }
}

function* checkOnce(handler: Handler): Findings {
  if (!handler.once) return
  if (handler.source.kind !== 'skill') {
    yield found(
      'once-ignored',
      handler,
      "`once` is read only in a skill's frontmatter, so the handler runs every time.",
    )
  } else if (handler.matcher === undefined) {
    const message = 'Claude Code ignores `once` in a group with no matcher, and runs the handler every time.'
    yield found('differs-in-claude-code', handler, message, 'Give the group the matcher "*".')
  }
}

function* checkOnFailure(handler: CommandHandler | HttpHandler): Findings {
  if (handler.onFailure !== 'block') return
  const { block, failuresBlock } = rowOf(handler)
  const isBackground = handler.type === 'command' && (handler.async || handler.asyncRewake)
  if (block && failuresBlock !== 'never' && !isBackground) return
  const message = `"onFailure": "block" has no effect ${isBackground ? 'in the background' : `at ${handler.event}`}.`
  yield found('block-ignored', handler, message, `Remove ${isBackground ? '"async"' : 'it'}.`)
}

function* checkOptions(handler: CommandHandler): Findings {
  const { userConfig = {}, storedOptions = {} } = handler.source.plugin ?? {}
  for (const [written, key = ''] of (handler.args ?? []).join(' ').matchAll(/\$\{user_config\.([^}]+)\}/g)) {
    if (!Object.hasOwn(userConfig, key) || userConfig[key]?.required || key in storedOptions) continue
    const message = `Until someone gives ${quoted(written)} a value, the command does not start. A default does not count.`
    yield found('option-may-be-unset', handler, message)
  }
}

function* checkHttp(handler: HttpHandler): Findings {
  const variable = /\$\{?([A-Za-z_]\w*)/g
  if (/\$(?:\{|[A-Z_]{2})/.test(handler.url)) {
    yield found(
      'path-not-expanded',
      handler,
      'Variables are not filled in in a URL.',
      'Write the URL out, and send a secret in a header.',
    )
  }
  for (const [, name = ''] of Object.values(handler.headers ?? {})
    .join(' ')
    .matchAll(variable)) {
    if (handler.allowedEnvVars?.includes(name)) continue
    yield found(
      'http-variable-not-allowed',
      handler,
      `$${name} is not in "allowedEnvVars", so the header is sent without it.`,
    )
  }
}

function* checkMcpTool(handler: McpToolHandler): Findings {
  const { server, source, input = {} } = handler
  if (source.plugin && Object.hasOwn(source.plugin.mcpServers, server)) {
    const fix = `Write "plugin:${source.plugin.name}:${server}".`
    yield found(
      'mcp-tool-failed',
      handler,
      `The plugin's own server does not go by ${quoted(server)}, so the call fails.`,
      fix,
    )
  }
  const reads = [...JSON.stringify(input).matchAll(/\$\{([\w.]+)\}/g)].map(([, path = '']) => ({
    at: handler,
    path: path.split('.'),
  }))
  for (const read of reads) yield* checkField(read, reads, [handler])
}
