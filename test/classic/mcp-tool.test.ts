import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js'
import { expect, test } from 'vitest'
import { commands, makeFolder, makePlugin } from '../support/project.ts'
import { serve } from '../support/server.ts'
import { makeServer } from './fixtures/mcp-server.js'
import { bash, start } from './support.ts'

const ON_STDIO = {
  command: process.execPath,
  args: [fileURLToPath(new URL('fixtures/mcp-server.js', import.meta.url))],
}

async function onHttp() {
  const url = await serve(async (request, response) => {
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined })
    await makeServer().connect(transport)
    await transport.handleRequest(request, response)
  })
  return { type: 'http', url }
}

function startPlugin(policy, fields, event = 'PreToolUse') {
  const hooks = { [event]: commands({ type: 'mcp_tool', server: 'plugin:guard:policy', ...fields }) }
  return start({
    plugins: [makePlugin('guard', { hooks, files: { '.mcp.json': { mcpServers: { policy } } } })],
  })
}

test.each([
  ['stdio', () => ON_STDIO],
  ['HTTP', onHttp],
])("a plugin's own server on %s gets the filled input and denies", async (_, define) => {
  const input = {
    deep: [{ line: 'Run ${tool_input.command}' }],
    all: '${tool_input}',
    none: '${a.b}${constructor}',
    n: 1,
  }
  const { fire } = await startPlugin(await define(), { tool: 'block', input })
  const { outcome } = await fire('PreToolUse', bash('echo ${cwd}'))
  expect(outcome.decision).toBe('deny')
  expect(JSON.parse(outcome.reason)).toEqual({
    deep: [{ line: 'Run echo ${cwd}' }],
    all: '{"command":"echo ${cwd}"}',
    none: '',
    n: 1,
  })
})

test.each([
  [{ tool: 'fail' }, 'crashed', 'The index is locked.'],
  [{ tool: 'hang', timeout: 0.5 }, 'timed-out', 'timed out'],
  [{ tool: 'block', server: 'policy' }, 'did-not-start', 'plugin:guard:policy'],
])('%j is an error', async (fields, expected, why) => {
  const { outcome, step } = await (await startPlugin(await onHttp(), fields)).fire('PreToolUse')
  expect(step).toMatchObject({ outcome: expected, why: expect.stringContaining(why) })
  expect(outcome).toMatchObject({ blocked: false, errors: 1 })
})

test('a server named by a relative path starts after the agent has moved', async () => {
  const { fire, session, cwd } = await startPlugin(
    { ...ON_STDIO, args: ['server.mjs'] },
    { tool: 'block', input: {} },
  )
  symlinkSync(ON_STDIO.args[0], join(cwd, 'server.mjs'))
  await session.changeCwd(makeFolder())
  expect((await fire('PreToolUse')).outcome.decision).toBe('deny')
})

test('at startup it fails visibly', async () => {
  const { problems } = await startPlugin(ON_STDIO, { tool: 'block' }, 'SessionStart')
  expect(problems).toMatchObject([
    { code: 'mcp-tool-failed', message: expect.stringContaining('at startup') },
  ])
})
