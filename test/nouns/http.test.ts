import { once } from 'node:events'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { gzipSync } from 'node:zlib'
import { expect, onTestFinished, test } from 'vitest'
import { makeFolder } from '../support/project.ts'
import { serve } from '../support/server.ts'
import { startMod } from './mod.ts'

async function echo(request, response) {
  const { method, url, headers } = request
  response.end(JSON.stringify({ method, url, headers, body: (await buffer(request)).toString('hex') }))
}
const redirectTo = (status, location) => (_request, response) =>
  response.writeHead(status, { location }).end()
const sent = async reply => JSON.parse((await reply).text)

test('sends a method, headers and a body of text or bytes', async () => {
  const { $ } = await startMod()
  const url = await serve(echo)
  expect(
    await sent($.http.fetch(`${url}/a?b`, { method: 'delete', headers: { 'X-A': '1' }, body: 'é' })),
  ).toMatchObject({
    method: 'DELETE',
    url: '/a?b',
    headers: { 'x-a': '1' },
    body: 'c3a9',
  })
  expect(await sent($.http.fetch(url, { method: 'PUT', body: { base64: '/wA=' } }))).toMatchObject({
    body: 'ff00',
  })
})

test('resolves for any status, and unpacks a compressed body', async () => {
  const { $ } = await startMod()
  const url = await serve((_request, response) =>
    response.writeHead(404, { 'Content-Encoding': 'gzip', 'X-A': ['1', '2'] }).end(gzipSync('gone')),
  )
  expect(await $.http.fetch(url)).toMatchObject({
    status: 404,
    ok: false,
    text: 'gone',
    headers: { 'x-a': '1, 2' },
  })
})

test('follows redirects, and keeps credentials from another origin', async () => {
  const { $ } = await startMod()
  const target = await serve(echo)
  const init = { method: 'POST', body: 'a', headers: { Authorization: 'made-up' } }
  const kept = await sent($.http.fetch(await serve(redirectTo(307, target)), init))
  expect(kept).toMatchObject({ method: 'POST', body: '61' })
  expect(kept.headers).not.toHaveProperty('authorization')
  const moved = await serve(redirectTo(302, target))
  expect(await sent($.http.fetch(moved, init))).toMatchObject({ method: 'GET', body: '' })
  expect(await $.http.fetch(moved, { redirect: 'manual' })).toMatchObject({
    status: 302,
    headers: { location: target },
  })
  await expect($.http.fetch(await serve(redirectTo(302, '/again')))).rejects.toThrow('more than 5')
  await expect($.http.fetch(await serve(redirectTo(302, 'file:///nothing')))).rejects.toThrow('Only http')
})

test('goes over a socket file', async () => {
  const { $ } = await startMod()
  const socketPath = join(makeFolder(), 's')
  const server = createServer(echo).listen(socketPath)
  onTestFinished(() => server.close().closeAllConnections())
  await once(server, 'listening')
  expect(await sent($.http.fetch('http://bridge/a', { socketPath }))).toMatchObject({
    headers: { host: 'bridge' },
  })
})

test('rejects a slow, long or broken response without quoting the URL', async () => {
  const { $ } = await startMod()
  const slow = await serve((_request, response) => response.write('a'))
  await expect($.http.fetch(`${slow}/secret`, { timeoutMs: 200 })).rejects.toThrow(`${slow} took over 200 ms`)
  const long = await serve((_request, response) => response.end(Buffer.alloc(4 * 1024 * 1024 + 1)))
  await expect($.http.fetch(long)).rejects.toThrow('4 MiB')
  const broken = await serve((_request, response) => response.write('a', () => response.destroy()))
  await expect($.http.fetch(`${broken}/secret`)).rejects.toThrow(`${broken} failed: ECONNRESET`)
  await expect($.http.fetch('secret')).rejects.toThrow('URL is not valid')
  await expect($.http.fetch(slow, { auth: 'handle' })).rejects.toThrow('auth')
})

test('streams a body as it comes, and hangs up when the loop is left', async () => {
  const script = async ($, url, as, stopsEarly) => {
    const feed = $.http.stream(url, {}, { as })
    const pieces = []
    for await (const piece of feed) {
      if (stopsEarly) return piece
      pieces.push(piece)
    }
    return { pieces, ...(await feed.result) }
  }
  const { run } = await startMod({ script })
  let hangUp = null
  const endless = await serve((_request, response) => {
    hangUp = once(response, 'close')
    response.write('first')
  })
  expect(await run(endless, 'text', true)).toEqual({ text: 'first' })
  await hangUp
  const bytes = await serve((_request, response) => response.end(Buffer.from([255])))
  expect(await run(bytes, 'bytes')).toMatchObject({ pieces: [{ base64: '/w==' }], ok: true, text: '' })
})
