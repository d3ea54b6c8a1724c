import { once } from 'node:events'
import { rmSync, statSync } from 'node:fs'
import { createServer, type Socket } from 'node:net'
import { messageOf } from '../../../events/data.ts'
import { HEARTBEAT, HEARTBEAT_MS, type Reply, type Request } from '../wire.ts'
import type { Service } from './service.ts'

const PATROL_MS = 1000

/** Takes requests on a socket until it is idle, out of date or no longer reachable there. */
export class Resident {
  readonly #socket: string
  readonly #load: () => Promise<Service>
  readonly #serving = new Set<Promise<void>>()
  #service: Promise<Service> | undefined
  #identity: string | undefined
  #isRetiring = false

  constructor(socket: string, load: () => Promise<Service>) {
    this.#socket = socket
    this.#load = load
  }

  /** Listens before anything slow is loaded, so that the other clients stop waiting to start a process. */
  async listen(): Promise<void> {
    const server = createServer(connection => {
      const serving = this.#serve(connection).finally(() => this.#serving.delete(serving))
      this.#serving.add(serving)
    })
    const mask = process.umask(0o177)
    server.listen(this.#socket)
    process.umask(mask)
    await once(server, 'listening')
    this.#identity = identityOf(this.#socket)
    setInterval(() => void this.#patrol(), PATROL_MS)
    for (const signal of ['SIGTERM', 'SIGINT']) process.once(signal, () => void this.#retire())
  }

  async #serve(connection: Socket): Promise<void> {
    const abandoned = new AbortController()
    const abandon = (): void => abandoned.abort(new Error('The agent stopped waiting.'))
    connection.on('error', () => {}).on('close', abandon)
    const line = await readLine(connection)
    if (line === undefined) return

    connection.write(HEARTBEAT)
    const heart = setInterval(() => connection.write(HEARTBEAT), HEARTBEAT_MS)
    const reply = await this.#reply(line, abandoned.signal).catch(error => ({ error: messageOf(error) }))
    clearInterval(heart)
    // A held call outlives its request.
    connection.off('close', abandon)
    await new Promise<void>(sent => connection.end(`${JSON.stringify(reply)}\n`, sent))
  }

  async #reply(line: string, signal: AbortSignal): Promise<Reply> {
    if (this.#isRetiring) return {}
    const request: Request = JSON.parse(line)
    this.#service ??= this.#load()
    const service = await this.#service.catch(error => {
      // The next event tries again, in a new process.
      void this.#retire()
      throw error
    })
    const output = await service.answer(request, signal)
    if (output === undefined) void this.#retire()
    return { output }
  }

  async #patrol(): Promise<void> {
    if (identityOf(this.#socket) !== this.#identity) return this.#retire()
    if (this.#serving.size > 0) return
    // Every client that starts a process sends it a request at once, unless it was killed first.
    this.#service ??= this.#load()
    const service = await this.#service.catch(() => undefined)
    if (!service || service.isIdle()) await this.#retire()
  }

  /** The server is never closed: that would remove the socket file, which by then may be a successor's. */
  async #retire(): Promise<void> {
    if (this.#isRetiring) return
    this.#isRetiring = true
    if (identityOf(this.#socket) === this.#identity) rmSync(this.#socket, { force: true })
    await Promise.allSettled(this.#serving)
    await Promise.allSettled([this.#service?.then(service => service.close())])
    process.exit(0)
  }
}

function identityOf(socket: string): string | undefined {
  const stats = statSync(socket, { throwIfNoEntry: false })
  return stats && `${stats.ino} ${stats.birthtimeMs}`
}

/** Undefined when the connection closes first, as it does when a client only looks for a listener. */
function readLine(connection: Socket): Promise<string | undefined> {
  return new Promise(resolve => {
    const chunks: Buffer[] = []
    connection.on('close', () => resolve(undefined))
    connection.on('data', chunk => {
      chunks.push(chunk)
      if (chunk.includes('\n')) resolve(Buffer.concat(chunks).toString())
    })
  })
}
