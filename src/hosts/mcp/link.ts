import { randomUUID } from 'node:crypto'
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js'
import type { JSONRPCErrorResponse, JSONRPCMessage, RequestId } from '@modelcontextprotocol/sdk/types.js'
import type { Fields } from '../../events/data.ts'
import { untilAborted } from '../../system/abort.ts'

export const CANCELLED = 'notifications/cancelled'

/** The other side's error response, to be passed on as it is. */
export class RpcError extends Error {
  readonly body: JSONRPCErrorResponse['error']

  constructor(body: JSONRPCErrorResponse['error']) {
    super(body.message)
    this.body = body
  }
}

/** One side of the proxy. It carries the other side's messages, and the proxy's own requests among them. */
export class Link {
  readonly #transport: Transport
  /** Keeps the proxy's ids apart from the other side's, even if that is a proxy too. */
  readonly #prefix = `hookchain-${randomUUID().slice(0, 8)}-`
  readonly #waiting = new Map<RequestId, (response: JSONRPCMessage) => void>()
  #serial = 0

  /** `onMessage` hears all but the responses to the proxy's own requests. */
  constructor(transport: Transport, onMessage: (message: JSONRPCMessage) => void) {
    this.#transport = transport
    transport.onmessage = (message: JSONRPCMessage) => {
      const id = 'method' in message ? undefined : message.id
      if (typeof id === 'string' && id.startsWith(this.#prefix)) this.#waiting.get(id)?.(message)
      else onMessage(message)
    }
  }

  send(message: JSONRPCMessage): void {
    this.#transport.send(message).catch(error => this.#transport.onerror?.(error))
  }

  /** If `signal` aborts, the other side is told to cancel. */
  async request(method: string, params: Fields | undefined, signal: AbortSignal): Promise<Fields> {
    signal.throwIfAborted()
    const id = `${this.#prefix}${++this.#serial}`
    const answer = new Promise<JSONRPCMessage>(resolve => this.#waiting.set(id, resolve))
    this.send({ jsonrpc: '2.0', id, method, params })
    try {
      const response = await untilAborted(answer, signal)
      if ('error' in response) throw new RpcError(response.error)
      return 'result' in response ? response.result : {}
    } finally {
      this.#waiting.delete(id)
      if (signal.aborted) this.send({ jsonrpc: '2.0', method: CANCELLED, params: { requestId: id } })
    }
  }
}
