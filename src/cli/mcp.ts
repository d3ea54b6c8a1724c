import { once } from 'node:events'
import { setTimeout as delay } from 'node:timers/promises'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import { messageOf } from '../events/data.ts'
import { auditLog } from '../hosts/audit/index.ts'
import { McpProxy } from '../hosts/mcp/proxy.ts'
import type { ToolTable } from '../hosts/tools/mapping.ts'
import { createEngine } from '../session/engine.ts'
import type { Notice } from '../session/host.ts'
import type { Engine } from '../session/types.ts'
import { onInterrupt } from './interrupt.ts'
import { engineOptions, type SourceFlags } from './sources.ts'
import { plain, plainLine } from './terminal/plain.ts'

export interface McpFlags extends SourceFlags {
  readonly name?: string
  readonly map?: readonly string[]
}

/** Above the limit on an event, so that an oversized call gets its refusal and the connection lasts. */
const LARGEST_MESSAGE = 256 * 1024 * 1024
/** How long the calls in flight may still take once the client has closed its end. */
const DRAIN_MS = 2000

/** `hookchain mcp`. Resolves to the exit code: 0 when the client left, 1 when the hooks or the server failed. */
export async function mcp(server: readonly string[], flags: McpFlags): Promise<number> {
  let engine: Engine | undefined
  try {
    const audit = auditLog({ dataDir: flags.dataDir, host: 'mcp' })
    engine = await createEngine({ ...engineOptions(flags), onRecord: audit.onRecord })
    audit.track(engine)
    if (engine.hooks.length === 0)
      say('No hook is loaded, so every call passes. Name a plugin with --plugin.')
    await serve(engine, server, flags)
    return 0
  } catch (error) {
    process.stderr.write(`hookchain: ${plain(messageOf(error))}\n`)
    return 1
  } finally {
    await engine?.close()
  }
}

/** Resolves when the client leaves. Rejects if the server goes first. */
async function serve(
  engine: Engine,
  [command = '', ...args]: readonly string[],
  { name, map = [], cwd = '.' }: McpFlags,
): Promise<void> {
  // The client chose this environment for the server, and the SDK would pass on only a little of it.
  const env = process.env as Record<string, string>
  const server = new StdioClientTransport({ command, args, cwd, env, maxBufferSize: LARGEST_MESSAGE })
  const client = new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: LARGEST_MESSAGE })
  const proxy = new McpProxy({
    client,
    server,
    name,
    table: toTable(map),
    startSession: ask => engine.startSession({ cwd, host: { ask, onNotice } }),
  })
  const serverLeft = new Promise<never>((_, reject) => {
    server.onclose = () => reject(new Error(`The server, ${command}, has exited.`))
  })
  serverLeft.catch(() => {})
  try {
    await server.start().catch(error => {
      throw new Error(`The server could not start: ${messageOf(error)}. Check the command after --.`)
    })
    server.onerror = error => say(`From the server: ${describe(error)}`)
    client.onerror = error => say(`From the client: ${describe(error)}`)
    const drained = once(process.stdin, 'end').then(() =>
      Promise.race([proxy.drain(), delay(DRAIN_MS, undefined, { ref: false })]),
    )
    const cutOff = new Promise<unknown>(resolve => {
      client.onclose = () => resolve(undefined)
      onInterrupt(resolve)
      process.stdout.on('error', resolve)
    })
    await client.start()
    await Promise.race([drained, cutOff, serverLeft])
  } finally {
    server.onerror = undefined
    proxy.abandon()
    process.stdin.destroy()
    await server.close()
  }
}

function toTable(pairs: readonly string[]): ToolTable {
  const entries = pairs.map(pair => {
    const [, own, tool] = /^([^=]+)=([^=]+)$/.exec(pair) ?? []
    if (!own || !tool) throw new Error(`--map takes TOOL=NAME, such as run=Bash, and not "${pair}".`)
    return [own, { tool }]
  })
  return Object.fromEntries(entries)
}

/** A parser's message would quote the line, which may hold a secret. */
function describe(error: Error): string {
  return /^SyntaxError|ZodError$/.test(error.name)
    ? 'a line that is not one JSON-RPC message was dropped.'
    : error.message
}

function onNotice({ kind, plugin, text }: Notice): void {
  if (text && kind !== 'terminal') say(`${plugin}: ${text}`)
}

/** Stdout belongs to the protocol. Clients keep a server's stderr as its log. */
function say(message: string): void {
  process.stderr.write(`hookchain: ${plainLine(message)}\n`)
}
