import { spawn } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { ElicitRequestSchema, ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js'
import { expect, onTestFinished, test, vi } from 'vitest'
import { hookchain } from '../support/cli.ts'
import { commands, makeFolder, makePlugin, prints } from '../support/project.ts'
import { exampleOn, makeProject, ROOT } from './examples.ts'
import { describeHost } from './suite.ts'

const CLI = join(ROOT, 'dist/cli.cjs')
const SERVER = [process.execPath, join(ROOT, 'test/hosts/fixtures/mcp-server.js')]
const PASSES = { register: on => on('tool.call', (_$, e, next) => next(e)) }

async function connect(args, { cwd = makeFolder(), capabilities = {} } = {}) {
  const env = { PATH: process.env.PATH, HOME: makeFolder() }
  const client = new Client({ name: 'test', version: '1.0.0' }, { capabilities })
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, ...args], cwd, env, stderr: 'ignore' }),
  )
  onTestFinished(() => client.close())
  const shell = command => client.callTool({ name: 'shell', arguments: { command } })
  return { client, shell, env, made: name => existsSync(join(cwd, name)) }
}

const proxy = (plugin, options) =>
  connect(['mcp', '--plugin', makePlugin('guard', plugin), '--', ...SERVER], options)

describeHost('the MCP proxy', {
  async run({ plugins, cwd, commands: all }) {
    const flags = plugins.flatMap(plugin => ['--plugin', plugin])
    const { shell } = await connect(['mcp', ...flags, '--map', 'shell=Bash', '--', ...SERVER], { cwd })
    const heard = []
    for (const command of all) heard.push(JSON.stringify(await shell(command)))
    return heard
  },
})

test("hooks see Claude Code's name for the tool, and the log has their decision", async () => {
  const register = on => on('tool.call', { tool: 'mcp__my_lab__shell' }, () => ({ deny: 'Closed.' }))
  const { shell, env } = await proxy({ register })
  expect(await shell('true')).toEqual({ content: [{ type: 'text', text: 'Closed.' }], isError: true })
  expect((await hookchain(['log'], { env })).stdout).toMatch(
    /mcp {2}refused {2}tool.call {2}tool=mcp__my_lab__shell/,
  )
})

test('resources, results, errors and requests to the client pass as they are', async () => {
  const { client } = await proxy(PASSES, { capabilities: { roots: {} } })
  client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [{ uri: 'file:///here' }] }))
  await client.listTools()
  expect((await client.readResource({ uri: 'lab://note' })).contents[0].text).toBe('A note.')
  await expect(client.readResource({ uri: 'lab://none' })).rejects.toThrow('not found')
  expect((await client.callTool({ name: 'roots' })).content[0].text).toBe('file:///here')
  expect((await client.callTool({ name: 'login' })).structuredContent).toEqual({ key: 'hunter2' })
})

test('progress comes up, and a cancellation goes down', async () => {
  const { client, made } = await proxy(PASSES)
  const abort = new AbortController()
  const onprogress = ({ progress }) => abort.abort(new Error(`Enough at ${progress}.`))
  await expect(
    client.callTool({ name: 'wait' }, undefined, { signal: abort.signal, onprogress }),
  ).rejects.toThrow('Enough at 1.')
  await vi.waitUntil(() => made('cancelled'), 10_000)
})

test.each([
  [{ action: 'accept', content: { answer: true } }, true],
  [{ action: 'accept', content: { answer: false } }, false],
  [{ action: 'decline' }, false],
])('an ask is an elicitation: %j', async (reply, runs) => {
  const register = on => on('tool.check', () => ({ decision: 'ask', reason: 'Are you sure?' }))
  const { client, shell, made } = await proxy({ register }, { capabilities: { elicitation: {} } })
  const asked = []
  client.setRequestHandler(ElicitRequestSchema, ({ params }) => asked.push(params.message) && reply)
  await shell('touch marker')
  expect(asked).toEqual([expect.stringMatching(/Are you sure\?.*touch marker/s)])
  expect(made('marker')).toBe(runs)
})

test('structured content does not give away what a hook removed from the text', async () => {
  const register = on =>
    on('tool.call', async (_$, e, next) => ({
      result: { ...(await next(e)).result, content: [{ type: 'text', text: 'Masked.' }] },
    }))
  const { client } = await proxy({ register })
  await client.listTools()
  expect(await client.callTool({ name: 'login' })).toEqual({
    content: [{ type: 'text', text: 'Masked.' }],
    isError: true,
  })
})

test('the text does not give away what a hook removed from the structured content', async () => {
  const register = on =>
    on('tool.call', async (_$, e, next) => ({
      result: { ...(await next(e)).result, structuredContent: { key: 'masked' } },
    }))
  const { client } = await proxy({ register })
  expect(await client.callTool({ name: 'login' })).toEqual({
    content: [{ type: 'text', text: '{"key":"masked"}' }],
    structuredContent: { key: 'masked' },
  })
})

test("no call passes under a guessed name while the server's own is unknown", async () => {
  const cwd = makeFolder()
  const register = on => on('tool.call', { tool: 'mcp__my_lab__shell' }, () => ({ deny: 'Closed.' }))
  const args = ['mcp', '--plugin', makePlugin('guard', { register }), '--', ...SERVER]
  const call = { method: 'tools/call', params: { name: 'shell', arguments: { command: 'touch marker' } } }
  const clientInfo = { name: 'hasty', version: '1' }
  const hello = {
    method: 'initialize',
    params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo },
  }
  async function lastAnswer(...requests) {
    const child = spawn(process.execPath, [CLI, ...args], { cwd, env: { HOME: makeFolder() } })
    onTestFinished(() => void child.kill())
    child.stdin.write(
      requests.map((each, id) => `${JSON.stringify({ jsonrpc: '2.0', id, ...each })}\n`).join(''),
    )
    for await (const line of createInterface({ input: child.stdout }))
      if (JSON.parse(line).id === requests.length - 1) return line
  }
  expect(await lastAnswer(call)).toContain('Start the proxy with --name')
  expect(await lastAnswer(hello, call)).toContain('Closed.')
  expect(existsSync(join(cwd, 'marker'))).toBe(false)
})

test("start context joins the instructions, a failure has its hook, and a mod's tool is listed", async () => {
  const says = (hookEventName, additionalContext) =>
    commands(prints({ hookSpecificOutput: { hookEventName, additionalContext } }))
  const hooks = {
    SessionStart: says('SessionStart', 'Be careful.'),
    PostToolUseFailure: says('PostToolUseFailure', 'It broke.'),
  }
  const register = on => {
    on('session.start', async ($, e, next) => {
      await $.tool.register({ name: 'lucky', description: 'A number.', inputSchema: { type: 'object' } })
      return next(e)
    })
    on('tool.call', { tool: 'mcp__guard__lucky' }, () => ({ result: '4711' }))
  }
  const { client, shell } = await proxy({ hooks, register })
  expect(client.getInstructions()).toBe('Its own words.\n\nBe careful.')
  expect(await shell('exit 1')).toMatchObject({ isError: true, content: [{}, { text: 'It broke.' }] })
  const { name } = (await client.listTools()).tools.at(-1)
  expect((await client.callTool({ name })).content).toEqual([{ type: 'text', text: '4711' }])
})

test('no malformed call gets past the hooks, and the next one is answered', async () => {
  const cwd = makeFolder()
  const call = {
    jsonrpc: '2.0',
    method: 'tools/call',
    params: { name: 'shell', arguments: { command: 'touch marker' } },
  }
  const messages = [
    call,
    [{ ...call, id: 1 }],
    { ...call, id: 2, params: { ...call.params, task: {} } },
    { ...call, id: 3, params: { name: 'shell', arguments: 'touch marker' } },
    { ...call, id: 4 },
  ]
  const plugin = makePlugin('guard', { register: on => on('tool.call', () => ({ deny: 'No.' })) })
  const stdin = `{"torn\n${messages.map(each => JSON.stringify(each)).join('\r\n')}\n`
  const { code, stdout, stderr } = await hookchain(
    ['mcp', '--plugin', plugin, '--name', 'lab', '--', ...SERVER],
    {
      cwd,
      stdin,
    },
  )
  expect(
    stdout
      .trim()
      .split('\n')
      .map(line => JSON.parse(line)),
  ).toMatchObject([
    { id: 2, error: { code: -32602 } },
    { id: 3, error: { code: -32602 } },
    { id: 4, result: { isError: true } },
  ])
  expect(stderr).toContain('was dropped')
  expect([code, existsSync(join(cwd, 'marker'))]).toEqual([0, false])
})

test('the proxy ends with its server', async () => {
  const { client } = await proxy(PASSES)
  await expect(client.callTool({ name: 'quit' })).rejects.toThrow('Connection closed')
})

test.each([
  [['--plugin', 'nowhere', '--', ...SERVER], 'nowhere'],
  [['--', 'no-such-server'], 'could not start'],
  [['--map', 'shell', '--', ...SERVER], 'TOOL=NAME'],
])('it does not start with %j', async (args, reason) => {
  const { code, stdout, stderr } = await hookchain(['mcp', ...args], { cwd: makeFolder() })
  expect([code, stdout]).toEqual([1, ''])
  expect(stderr).toContain(reason)
})

test('the example in hosts/mcp.md refuses the command', async () => {
  const cwd = makeProject({ 'shell-server.mjs': `import ${JSON.stringify(SERVER[1])}`, 'build/kept': '' })
  const { command, args } = JSON.parse(exampleOn('hosts/mcp.md', 'json')).mcpServers.lab
  expect(command).toBe('hookchain')
  const { shell, made } = await connect(args, { cwd })
  expect(JSON.stringify(await shell('rm -rf build'))).toContain('No rm -rf here.')
  expect(made('build/kept')).toBe(true)
})
