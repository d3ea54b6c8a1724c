import http, { type IncomingMessage, type RequestOptions } from 'node:http'
import https from 'node:https'
import type { HttpHandler } from '../../config/types.ts'
import { messageOf } from '../../events/data.ts'
import { LIMITS } from '../../events/limits.ts'
import { errorCode } from '../../system/errors.ts'
import { quoted, withDetail } from '../finding.ts'
import { expandHeaders, isUrlAllowed } from './http-policy.ts'
import { failure, printed, type Reply, TOO_LARGE } from './reply.ts'
import type { Task } from './task.ts'

const NEVER_CONNECTED = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN', 'EHOSTUNREACH', 'ENETUNREACH']

/** Messages name only the URL's origin, since the rest may hold a secret. */
export async function runHttp(handler: HttpHandler, task: Task): Promise<Reply> {
  const { resources } = task
  const url = new URL(handler.url)
  const settings = resources.settings(handler.source)
  if (url.protocol !== 'http:' && url.protocol !== 'https:') {
    return failure(
      'did-not-start',
      'http-failed',
      `its URL starts with ${quoted(url.protocol)}, not with http: or https:`,
    )
  }
  if (!isUrlAllowed(url, settings.allowedHttpHookUrls)) {
    return failure(
      'did-not-start',
      'http-url-not-allowed',
      `its URL at ${url.origin} is not in allowedHttpHookUrls`,
    )
  }
  const { headers, withheld } = expandHeaders(handler, resources.environment(handler.source), settings)
  if (withheld.length > 0) {
    task.notice({
      code: 'http-variable-not-allowed',
      why: `${quoted(...withheld)} in its headers is not allowed, so it was left empty`,
    })
  }
  const agent = resources.agents.get(url.protocol) ?? new (clientOf(url).Agent)({ keepAlive: true })
  resources.agents.set(url.protocol, agent)
  const length = String(Buffer.byteLength(task.json))
  const options = {
    method: 'POST',
    agent,
    headers: { 'content-type': 'application/json', ...headers, 'content-length': length },
  }
  try {
    return await readResponse(await post(url, options, task), url)
  } catch (error) {
    const code = errorCode(error)
    const how = NEVER_CONNECTED.includes(code ?? '') ? 'did-not-start' : 'crashed'
    return failure(
      how,
      'http-failed',
      withDetail(`the request to ${url.origin} failed`, messageOf(error) || (code ?? '')),
    )
  }
}

function clientOf({ protocol }: URL): typeof http | typeof https {
  return protocol === 'https:' ? https : http
}

function post(url: URL, options: RequestOptions, task: Task): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    let isAnswered = false
    const request = clientOf(url).request(url, options, response => {
      isAnswered = true
      resolve(response)
    })
    request.on('error', error => {
      // The server may close an idle connection just as it is reused, and a guard must not be lost to that.
      const wasStale =
        !isAnswered && request.reusedSocket && ['ECONNRESET', 'EPIPE'].includes(errorCode(error) ?? '')
      if (wasStale) resolve(post(url, { ...options, agent: false }, task))
      else reject(error)
    })
    task.job.onCancel(() => request.destroy(new Error('The request was cancelled.')))
    request.end(task.json)
  })
}

async function readResponse(response: IncomingMessage, { origin }: URL): Promise<Reply> {
  const status = response.statusCode ?? 0
  if (status >= 300) {
    response.destroy()
    const why = `${origin} answered ${status}${status < 400 ? ', and redirects are not followed' : ''}`
    return failure('crashed', 'http-bad-status', why)
  }
  const chunks: Buffer[] = []
  let bytes = 0
  for await (const chunk of response) {
    bytes += chunk.length
    if (bytes > LIMITS.handlerOutputBytes) return TOO_LARGE
    chunks.push(chunk)
  }
  const body = Buffer.concat(chunks).toString().trim()
  if (body === '' || (body.startsWith('{') && body.endsWith('}'))) return printed(body)
  return failure(
    'crashed',
    'output-invalid-json',
    withDetail('the response is neither empty nor a JSON object', body),
  )
}
