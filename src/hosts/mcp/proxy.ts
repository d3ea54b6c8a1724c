// The proxy works on whole messages and not through the SDK's client and server, so that every method and
// capability passes, even those that the SDK does not know.
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js'
import type { JSONRPCMessage, JSONRPCRequest, RequestId } from '@modelcontextprotocol/sdk/types.js'
import { type Fields, isFields, messageOf } from '../../events/data.ts'
import type { Ask } from '../../session/host.ts'
import type { Session } from '../../session/types.ts'
import type { ToolTable } from '../tools/mapping.ts'
import { wrapHostTool } from '../tools/wrap.ts'
import { askThrough, offersForms } from './elicit.ts'
import { CANCELLED, Link, RpcError } from './link.ts'
import { ToolFailure, toCallResult } from './results.ts'

export interface ProxyOptions {
  readonly client: Transport
  readonly server: Transport
  /** The server's part of its tools' names. Default: the name that it gives itself. */
  readonly name?: string | undefined
  /** The tools that hooks see under one of Claude Code's own names. */
  readonly table: ToolTable
  /** Called once. `ask` is absent when the client cannot put questions. */
  startSession(ask: Ask | undefined): Promise<Session>
}

type Handler = (params: Fields, signal: AbortSignal) => Promise<Fields>

const INVALID_PARAMS = -32602
const INTERNAL_ERROR = -32603

export class McpProxy {
  readonly #options: ProxyOptions
  readonly #client: Link
  readonly #server: Link
  readonly #handlers = new Map<string, Handler>([
    ['initialize', (params, signal) => this.#initialize(params, signal)],
    ['tools/list', (params, signal) => this.#listTools(params, signal)],
    ['tools/call', (params, signal) => this.#callTool(params, signal)],
  ])
  readonly #inFlight = new Map<RequestId, { readonly abort: AbortController; readonly done: Promise<void> }>()
  readonly #withOutputSchema = new Set<unknown>()
  #modTools = new Set<string>()
  /** Settles once the server has said what it is called. */
  #name: Promise<string | undefined> | undefined
  #starting: Promise<Session> | undefined

  constructor(options: ProxyOptions) {
    this.#options = options
    this.#client = new Link(options.client, message => this.#fromClient(message))
    this.#server = new Link(options.server, message => this.#client.send(message))
  }

  /** Resolves once the requests now in the proxy's hands have their answers. */
  async drain(): Promise<void> {
    await Promise.all([...this.#inFlight.values()].map(({ done }) => done))
  }

  /** Cancels them instead, and answers none. */
  abandon(): void {
    for (const { abort } of this.#inFlight.values()) abort.abort()
  }

  #fromClient(message: JSONRPCMessage): void {
    const { method = '', params = {} } = 'method' in message ? message : {}
    const handler = this.#handlers.get(method)
    const cancelled = method === CANCELLED && this.#inFlight.get(params.requestId as RequestId)
    if (cancelled) cancelled.abort.abort()
    else if (!handler) this.#server.send(message)
    // A call without an id is no request, and a lax server must not get to run it unhooked.
    else if ('id' in message) this.#handle(message as JSONRPCRequest, handler)
  }

  #handle({ id, params = {} }: JSONRPCRequest, handler: Handler): void {
    const abort = new AbortController()
    const done = handler(params, abort.signal)
      .then(
        result => ({ result }),
        error => ({
          error:
            error instanceof RpcError
              ? error.body
              : { code: INTERNAL_ERROR, message: `hookchain: ${messageOf(error)}` },
        }),
      )
      .then(answer => {
        this.#inFlight.delete(id)
        if (!abort.signal.aborted) this.#client.send({ jsonrpc: '2.0', id, ...answer })
      })
    this.#inFlight.set(id, { abort, done })
  }

  #session(capabilities?: unknown): Promise<Session> {
    this.#starting ??= this.#options.startSession(
      offersForms(capabilities) ? askThrough(this.#client) : undefined,
    )
    return this.#starting
  }

  async #initialize(params: Fields, signal: AbortSignal): Promise<Fields> {
    const greeting = this.#server.request('initialize', params, signal)
    this.#name = greeting.then(nameIn, () => undefined)
    const [result, { context }] = await Promise.all([greeting, this.#session(params.capabilities)])
    // A task's result is fetched later, where no hook would see it.
    const { tasks: _tasks, ...capabilities } = isFields(result.capabilities) ? result.capabilities : {}
    const instructions = [result.instructions, ...context].filter(Boolean).join('\n\n')
    return { ...result, capabilities, ...(instructions && { instructions }) }
  }

  async #listTools(params: Fields, signal: AbortSignal): Promise<Fields> {
    const result = await this.#server.request('tools/list', params, signal)
    const tools = [result.tools].flat().filter(isFields)
    for (const { name, outputSchema } of tools) if (outputSchema) this.#withOutputSchema.add(name)
    if (params.cursor !== undefined) return result
    const added = (await (await this.#session()).listTools()).filter(
      each => !tools.some(({ name }) => name === each.name),
    )
    this.#modTools = new Set(added.map(({ name }) => name))
    return { ...result, tools: [...tools, ...added] }
  }

  async #callTool(params: Fields, signal: AbortSignal): Promise<Fields> {
    const { name, arguments: given = {}, task } = params
    if (typeof name !== 'string' || !isFields(given))
      throw invalid('A call needs a `name`, and an object of `arguments`.')
    if (task !== undefined)
      throw invalid('Hooks cannot check the result of a task. Call the tool without `task`.')
    const session = await this.#session()
    let original: Fields | undefined

    const run = async (input: Fields, context: { signal: AbortSignal }): Promise<Fields> => {
      const final = input === given ? params : { ...params, arguments: input }
      original = await this.#server.request('tools/call', final, context.signal)
      if (original.isError === true) throw new ToolFailure(original)
      return original
    }
    const isMods = this.#modTools.has(name)
    const { table } = this.#options
    const tool = isMods || Object.hasOwn(table, name) ? name : await this.#qualified(name)
    const outcome = await wrapHostTool(
      session,
      table,
      { tool, input: given, signal },
      isMods ? undefined : run,
    )
    return toCallResult(outcome, original, this.#withOutputSchema.has(name))
  }

  /** Under a guessed name, the call would slip past the guards on the real one. */
  async #qualified(tool: string): Promise<string> {
    const server = this.#options.name ?? (await this.#name)
    if (server === undefined)
      throw invalid('The server has not given its name, which hooks match on. Start the proxy with --name.')
    return `mcp__${toWord(server)}__${toWord(tool)}`
  }
}

function nameIn({ serverInfo }: Fields): string | undefined {
  return isFields(serverInfo) && typeof serverInfo.name === 'string' ? serverInfo.name : undefined
}

/** As Claude Code spells a name inside a tool's. */
function toWord(name: string): string {
  return name.replace(/[^\w-]/g, '_')
}

function invalid(message: string): RpcError {
  return new RpcError({ code: INVALID_PARAMS, message: `hookchain: ${message}` })
}
