import { resolve } from 'node:path'
import { PassThrough } from 'node:stream'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js'
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js'
import * as v from 'valibot'
import type { Environment } from '../config/types.ts'
import { messageOf } from '../events/data.ts'
import { shapeError } from '../events/shape.ts'
import { deadline, untilAborted } from '../system/abort.ts'
import { type Launch, startChild } from '../system/process/child.ts'
import { started } from './process/started.ts'

const CONNECT_MS = 30_000
const STDERR_TAIL = 500

export interface Surroundings {
  readonly cwd: string
  readonly env: Environment
}

export interface Connection {
  readonly client: Client
  /** Resolves when either side has ended it. */
  readonly closed: Promise<void>
  close(): Promise<void>
}

/** A way to a server that has not been spoken on yet. */
interface Line {
  readonly transport: Transport
  /** The last that the server wrote to stderr. */
  complaint(): string
  close(): Promise<void>
}

const texts = v.optional(v.record(v.string(), v.string()))
const SERVER = v.variant('type', [
  v.object({
    type: v.optional(v.literal('stdio')),
    command: v.string(),
    args: v.optional(v.array(v.string())),
    cwd: v.optional(v.string()),
    env: texts,
  }),
  v.object({ type: v.picklist(['http', 'streamable-http', 'sse']), url: v.string(), headers: texts }),
])
type Server = v.InferOutput<typeof SERVER>

export async function connect(
  name: string,
  config: unknown,
  surroundings: Surroundings,
  signal: AbortSignal,
): Promise<Connection> {
  const limit = deadline(signal, CONNECT_MS, `It did not answer within ${CONNECT_MS / 1000} s.`)
  let line: Line | undefined
  try {
    signal.throwIfAborted()
    if (!v.is(SERVER, config)) throw new Error(shapeError(SERVER, config))
    line = 'url' in config ? dial(config) : await launch(config, surroundings)
    const client = new Client({ name: 'hookchain', version: '1' })
    const closed = new Promise<void>(done => {
      client.onclose = done
    })
    await untilAborted(client.connect(line.transport), limit.signal)
    return { client, closed: closed.then(line.close), close: line.close }
  } catch (error) {
    await line?.close()
    const complaint = line?.complaint() ? ` It wrote: ${line.complaint()}` : ''
    throw new Error(`The MCP server "${name}" could not be connected. ${messageOf(error)}${complaint}`)
  } finally {
    limit.clear()
  }
}

function dial({ type, url, headers }: Extract<Server, { url: string }>): Line {
  const Remote = type === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport
  const transport = new Remote(new URL(url), { requestInit: { headers } })
  return { transport, complaint: () => '', close: () => transport.close() }
}

// The SDK's own launcher adds the host's variables and ends only the first process, which is often just `npx`.
async function launch(server: Extract<Server, { command: string }>, around: Surroundings): Promise<Line> {
  const output = new PassThrough()
  let tail = ''
  const launch: Launch = {
    program: server.command,
    args: server.args ?? [],
    cwd: resolve(around.cwd, server.cwd ?? '.'),
    env: { ...around.env, ...server.env },
    keepsInputOpen: true,
    onOutput(stream, chunk): void {
      if (stream === 'stdout') output.write(chunk)
      else tail = (tail + chunk).slice(-STDERR_TAIL)
    },
  }
  const child = startChild(launch)
  // Despite its name, this transport is JSON-RPC over any two streams.
  const transport = new StdioServerTransport(output, (await started(child, launch)).input)
  void child.ended.then(() => transport.close())
  return { transport, complaint: () => tail.trim(), close: () => child.stop() }
}
