// Node's own client rather than `fetch`, which cannot use a Unix socket and drops some headers.
import { once } from 'node:events'
import { request as httpRequest, type IncomingMessage } from 'node:http'
import { request as httpsRequest } from 'node:https'
import { isAbsolute } from 'node:path'
import { pipeline, type Readable, type Transform } from 'node:stream'
import { createBrotliDecompress, createUnzip } from 'node:zlib'
import type { HttpInit } from '../../events/types/records.ts'
import { checkSize } from '../bytes.ts'

const MAX_REDIRECTS = 5
const REDIRECTS = [301, 302, 303, 307, 308]
const ORIGIN_HEADERS = /^(authorization|proxy-authorization|cookie|host|x-api-key)$/
const BODY_HEADERS = /^content-/
const DECODERS = new Map<unknown, () => Transform>([
  ['gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
])

export interface Reply {
  readonly status: number
  readonly headers: Readonly<Record<string, string>>
  readonly body: Readable
}

interface Outgoing {
  readonly url: URL
  readonly method: string
  readonly headers: Readonly<Record<string, string>>
  readonly body: Buffer | undefined
  readonly socketPath: string | undefined
}

/** Resolves once the headers of the last response have come. */
export async function send(url: URL, init: HttpInit, signal: AbortSignal): Promise<Reply> {
  let outgoing = prepare(url, init)
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const response = await sendOnce(outgoing, signal)
    const { statusCode: status = 0, headers } = response
    if (init.redirect === 'manual' || !REDIRECTS.includes(status) || !headers.location) {
      const joined = Object.entries(response.headersDistinct).map(([name, all = []]) => [
        name,
        all.join(', '),
      ])
      return { status, headers: Object.fromEntries(joined), body: decoded(response, outgoing.method) }
    }
    response.destroy()
    outgoing = redirect(outgoing, status, new URL(headers.location, outgoing.url))
  }
  throw new Error(`${url.origin} redirected more than ${MAX_REDIRECTS} times.`)
}

function prepare(url: URL, init: HttpInit): Outgoing {
  const { method = 'GET', socketPath, body: given } = init
  if ('auth' in init && init.auth !== undefined) {
    throw new Error('hookchain holds no credential for `auth`. Set the header yourself.')
  }
  if (socketPath !== undefined && !isAbsolute(socketPath)) throw new Error('`socketPath` must be absolute.')
  const body = typeof given === 'string' ? Buffer.from(given) : given && Buffer.from(given.base64, 'base64')
  checkSize('The request body', body?.length ?? 0)
  const headers = {
    accept: '*/*',
    'user-agent': 'hookchain',
    ...(typeof given === 'string' && { 'content-type': 'text/plain;charset=UTF-8' }),
    ...Object.fromEntries(
      Object.entries(init.headers ?? {}).map(([name, text]) => [name.toLowerCase(), text]),
    ),
    ...(body && { 'content-length': String(body.length) }),
  }
  return { url, method: method.toUpperCase(), headers, body, socketPath }
}

async function sendOnce({ url, body, ...options }: Outgoing, signal: AbortSignal): Promise<IncomingMessage> {
  if (url.protocol !== 'http:' && url.protocol !== 'https:') {
    throw new Error(`Only http and https can be fetched, not ${url.protocol}`)
  }
  const request = (url.protocol === 'https:' ? httpsRequest : httpRequest)(url, { ...options, signal })
  // Once the response has begun, a failure shows on its body.
  request.on('error', () => {}).end(body)
  const [response] = await once(request, 'response', { signal })
  return response
}

/** As a browser does it: some redirects turn a request into a GET, and credentials stay with their origin. */
function redirect(from: Outgoing, status: number, url: URL): Outgoing {
  const becomesGet = status === 303 ? from.method !== 'HEAD' : status < 303 && from.method === 'POST'
  const isDropped = (name: string): boolean =>
    (becomesGet && BODY_HEADERS.test(name)) || (url.origin !== from.url.origin && ORIGIN_HEADERS.test(name))
  const headers = Object.fromEntries(Object.entries(from.headers).filter(([name]) => !isDropped(name)))
  return { ...from, url, headers, ...(becomesGet && { method: 'GET', body: undefined }) }
}

function decoded(response: IncomingMessage, method: string): Readable {
  const hasBody = method !== 'HEAD' && response.statusCode !== 204 && response.statusCode !== 304
  const decoder = hasBody && DECODERS.get(response.headers['content-encoding'])
  // A failure of either stream reaches whoever reads the last.
  return decoder ? pipeline(response, decoder(), () => {}) : response
}
