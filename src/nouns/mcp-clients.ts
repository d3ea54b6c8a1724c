import type { Fields } from '../events/data.ts'
import { MAX_TIMER_MS } from '../events/limits.ts'
import { untilAborted } from '../system/abort.ts'
import type { Connection, Surroundings } from './mcp-connection.ts'

export interface McpResult {
  readonly content: readonly ({ readonly type: string; readonly text?: string } & Fields)[]
  readonly isError: boolean
  readonly structuredContent?: unknown
}

/** One session's MCP servers. Each is started at its first use, and again after it has gone away. */
export class McpClients {
  readonly #servers: Readonly<Record<string, Fields>>
  readonly #surroundings: Surroundings
  readonly #connections = new Map<string, Promise<Connection>>()
  readonly #closing = new AbortController()

  constructor(servers: Readonly<Record<string, Fields>>, surroundings: Surroundings) {
    this.#servers = servers
    this.#surroundings = surroundings
  }

  /** The configured name of `server`, which may be spelled as it is inside a tool's name. */
  resolve(server: string): string | undefined {
    if (Object.hasOwn(this.#servers, server)) return server
    return Object.keys(this.#servers).find(name => name.replace(/[^\w-]/g, '_') === server)
  }

  async connect(server: string, signal: AbortSignal): Promise<void> {
    await untilAborted(this.#connection(server), signal)
  }

  /** Waits for as long as `signal` lets it. A tool that fails resolves, with `isError`. */
  async call(server: string, tool: string, args: Fields, signal: AbortSignal): Promise<McpResult> {
    const { client } = await untilAborted(this.#connection(server), signal)
    const options = { signal, timeout: MAX_TIMER_MS }
    const result = await client.callTool({ name: tool, arguments: args }, undefined, options)
    return { ...result, content: result.content as McpResult['content'], isError: result.isError === true }
  }

  /** Resolves once no server's process is left. */
  async close(): Promise<void> {
    this.#closing.abort(new Error('The session has ended.'))
    await Promise.allSettled([...this.#connections.values()].map(async each => (await each).close()))
  }

  async #connection(server: string): Promise<Connection> {
    this.#closing.signal.throwIfAborted()
    const name = this.resolve(server)
    if (name === undefined) {
      const known = Object.keys(this.#servers).join(', ')
      throw new Error(
        `No MCP server is named "${server}". ${known ? `There are: ${known}.` : 'None is configured.'}`,
      )
    }
    return this.#connections.get(name) ?? this.#open(name)
  }

  #open(name: string): Promise<Connection> {
    const connection = import('./mcp-connection.ts').then(({ connect }) =>
      connect(name, this.#servers[name], this.#surroundings, this.#closing.signal),
    )
    const forget = (): boolean => this.#connections.delete(name)
    this.#connections.set(name, connection)
    connection.then(({ closed }) => closed).then(forget, forget)
    return connection
  }
}
