import { fileURLToPath } from 'node:url'
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js'
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js'
import { expect, test } from 'vitest'
import { serve } from '../support/server.ts'
import { makeServer } from './fixtures/mcp-server.js'
import { isRunning, startMod } from './mod.ts'

const SERVER = fileURLToPath(new URL('fixtures/mcp-server.js', import.meta.url))
// Behind a wrapper, as `npx` puts it.
const lab = {
  command: 'sh',
  args: ['-c', '"$@"; :', 'sh', process.execPath, SERVER],
  env: { GREETING: 'hi' },
}
const startWith = mcpServers => startMod({ parts: { manifest: { mcpServers } } })
const told = async result => JSON.parse((await result).content[0].text)

test("calls a plugin's own server, starts it again after it dies, and leaves no process", async () => {
  const { $, session } = await startWith({ lab })
  const { server } = await $.mcp.connect('lab')
  expect(server).toBe('plugin:probe:lab')
  const first = await told($.mcp.call(server, 'say', { a: 1 }))
  expect(first).toMatchObject({ args: { a: 1 }, greeting: 'hi' })
  expect(await told($.mcp.call('plugin_probe_lab', 'say'))).toMatchObject({ pid: first.pid })
  expect(await $.mcp.call(server, 'fail')).toMatchObject({ isError: true })

  await expect($.mcp.call(server, 'exit')).rejects.toThrow('closed')
  const { pid } = await told($.mcp.call(server, 'say'))
  await session.end()
  await expect.poll(() => isRunning(pid)).toBe(false)
})

test('says why a server is not there', async () => {
  const { $ } = await startWith({ broken: { command: 'sh', args: ['-c', 'echo No licence. >&2'] } })
  expect(await $.mcp.connect('other')).toMatchObject({ isConnected: false, reason: 'unlisted' })
  expect(await $.mcp.connect('broken')).toMatchObject({
    reason: 'failed',
    message: expect.stringContaining('No licence.'),
  })
  await expect($.mcp.call('other', 'say')).rejects.toThrow('There are: plugin:probe:broken')
})

test('reaches servers over HTTP and SSE, with their headers', async () => {
  const seen = new Set()
  let events = null
  const url = await serve(async (request, response) => {
    seen.add(request.headers['x-team'])
    if (request.url.startsWith('/post')) return events.handlePostMessage(request, response)
    if (request.url === '/sse') {
      events = new SSEServerTransport('/post', response)
      return makeServer().connect(events)
    }
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined })
    await makeServer().connect(transport)
    return transport.handleRequest(request, response)
  })
  const headers = { 'x-team': 'a' }
  const { $ } = await startWith({
    http: { type: 'http', url, headers },
    sse: { type: 'sse', url: `${url}/sse`, headers },
  })
  expect(await told($.mcp.call('plugin:probe:http', 'say', { a: 1 }))).toMatchObject({ args: { a: 1 } })
  expect(await told($.mcp.call('plugin:probe:sse', 'say', { a: 2 }))).toMatchObject({ args: { a: 2 } })
  expect([...seen]).toEqual(['a'])
})

test('a server gets the env setting, and nothing that a mod has set', async () => {
  const { $, run } = await startMod({
    script: $ => $.env.set('NODE_OPTIONS', '--no-such-option'),
    settings: { env: { GREETING: 'set' }, mcpServers: { lab: { ...lab, env: {} } } },
  })
  await run()
  expect(await told($.mcp.call('lab', 'say'))).toMatchObject({ greeting: 'set' })
})
