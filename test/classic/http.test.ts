import { json } from 'node:stream/consumers'
import { expect, test } from 'vitest'
import { serve } from '../support/server.ts'
import { fireAt, startWith } from './support.ts'

const BLOCK = JSON.stringify({ decision: 'block', reason: 'From the server.' })
const http = (url, fields) => ({ type: 'http', url, ...fields })

/** A server that keeps each request and gives every one the same response. */
async function record(body = '', status = 200, headers = {}) {
  const requests = []
  const url = await serve(async (request, response) => {
    requests.push({
      url: request.url,
      headers: request.headers,
      port: request.socket.remotePort,
      body: await json(request),
    })
    response.writeHead(status, headers).end(body)
  })
  return { url, requests }
}

test('posts the event, reads the answer like stdout and keeps the connection', async () => {
  const { url, requests } = await record(BLOCK)
  const { outcome, fire } = await fireAt('PreToolUse', [http(`${url}/check?a=$HOME`)])
  await fire('PreToolUse')
  expect(outcome).toMatchObject({ decision: 'deny', reason: 'From the server.' })
  expect(requests[0]).toMatchObject({
    url: '/check?a=$HOME',
    headers: { 'content-type': 'application/json' },
    body: { hook_event_name: 'PreToolUse', tool_input: { command: 'ls' } },
  })
  expect(requests[1].port).toBe(requests[0].port)
})

test.each([
  ['an empty 204', ['', 204], []],
  ['plain text', ['OK'], ['output-invalid-json']],
  ['a 403, whatever its body', [BLOCK, 403], ['http-bad-status']],
  ['a redirect', ['', 307, { location: '/elsewhere' }], ['http-bad-status']],
  ['a body past the limit', [Buffer.alloc(17 * 2 ** 20)], ['output-too-large']],
])('%s decides nothing', async (_, response, expected) => {
  const { url, requests } = await record(...response)
  const { outcome, codes, problems } = await fireAt('PreToolUse', [http(`${url}/secret?key=secret`)])
  expect(outcome).toMatchObject({ blocked: false, errors: expected.length })
  expect(codes).toEqual(expected)
  expect(requests).toHaveLength(1)
  expect(JSON.stringify(problems)).not.toContain('secret')
})

test.each([
  ['never answers', () => {}, 'timed-out'],
  ['never finishes', (_, response) => response.write('{'), 'timed-out'],
  ['hangs up', request => request.socket.destroy(), 'crashed'],
  [
    'hangs up halfway',
    (request, response) => response.write('{}', () => request.socket.destroy()),
    'crashed',
  ],
])('a server that %s denies under onFailure', async (_, listener, expected) => {
  const timeout = expected === 'timed-out' ? 0.3 : 30
  const { outcome, step } = await fireAt('PreToolUse', [
    http(await serve(listener), { timeout, onFailure: 'block' }),
  ])
  expect([step.outcome, outcome.decision]).toEqual([expected, 'deny'])
})

test('a guard is not lost when the server drops a kept connection', async () => {
  const used = new WeakSet()
  const url = await serve((request, response) => {
    if (used.has(request.socket)) return request.socket.destroy()
    used.add(request.socket)
    return response.end(BLOCK)
  })
  const { fire } = await startWith('PreToolUse', [http(url)])
  for (let call = 0; call < 3; call++) expect((await fire('PreToolUse')).outcome.blocked).toBe(true)
})

test('only variables on both lists reach a header, and none can start another', async () => {
  const { url, requests } = await record()
  const headers = { 'X-Keys': '$A ${B} [$C] [$D]' }
  const env = { A: 'a', B: 'b\r\nX-Forged: 1', C: 'c', D: 'd' }
  const { codes } = await fireAt('PreToolUse', [http(url, { headers, allowedEnvVars: ['A', 'B', 'C'] })], {
    settings: { env, httpHookAllowedEnvVars: ['A', 'B', 'D'] },
  })
  expect(requests[0].headers['x-keys']).toBe('a bX-Forged: 1 [] []')
  expect(codes).toEqual(['http-variable-not-allowed'])
})

test.each([
  [['http://127.0.0.1:*'], true],
  [['http://127.0.0.1:*/hooks/*'], true],
  [['*'], true],
  [[], false],
  [['http://127.0.0.1:*/other/*'], false],
  [['http://*.example.test/*'], false],
  [['http://trusted:*'], false],
])('allowedHttpHookUrls %j', async (allowedHttpHookUrls, isCalled) => {
  const { url, requests } = await record()
  const disguised = `${url.replace('//', '//trusted:x@')}/other/../hooks/a.example.test/`
  const { codes } = await fireAt('PreToolUse', [http(disguised)], { settings: { allowedHttpHookUrls } })
  expect(requests).toHaveLength(isCalled ? 1 : 0)
  expect(codes).toEqual(isCalled ? [] : ['http-url-not-allowed'])
})
