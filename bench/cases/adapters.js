import { fileURLToPath } from 'node:url'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { Agent, tool as agentsTool, Runner, setTracingDisabled, Usage } from '@openai/agents'
import { ToolLoopAgent, tool } from 'ai'
import { createEngine } from 'hookchain'
import { hookAgent as hookAiSdk } from 'hookchain/ai-sdk'
import { hookAgent as hookOpenAi } from 'hookchain/openai-agents'
import { z } from 'zod'
import { ENV, folder, HOOKCHAIN, modFolder, race } from '../support.js'

const SOURCE = `export const register = on =>
  on('tool.call', { tool: 'Bash' }, ($, e, next) => (e.command === 'rm' ? { deny: 'No.' } : next(e)))`
const SERVER = fileURLToPath(new URL('../../test/hosts/fixtures/mcp-server.js', import.meta.url))
/** A turn has this many requests with one call each, so a call also pays for what the adapter does per request. */
const CALLS = 8
const ARGUMENTS = '{"command":"ls"}'

const parameters = z.object({ command: z.string() })
const execute = () => 'ok'

/** Gives `call(id)` for each of a turn's requests, and then `answer`. */
function script(call, answer) {
  let count = 0
  return () => (++count % (CALLS + 1) === 0 ? answer : call(`call_${count}`))
}

async function aiSdk(engine, options) {
  const next = script(
    toolCallId => ({ type: 'tool-call', toolCallId, toolName: 'shell', input: ARGUMENTS }),
    { type: 'text', text: 'Done.' },
  )
  const rest = {
    finishReason: { unified: 'stop' },
    usage: { inputTokens: {}, outputTokens: {} },
    warnings: [],
  }
  const model = {
    specificationVersion: 'v4',
    provider: 'local',
    modelId: 'stand-in',
    doGenerate: async () => ({ ...rest, content: [next()] }),
  }
  const bare = new ToolLoopAgent({ model, tools: { shell: tool({ inputSchema: parameters, execute }) } })
  return [await hookAiSdk(engine, bare, options), bare].map(agent => () => agent.generate({ prompt: 'Go.' }))
}

async function openAi(engine, options) {
  setTracingDisabled(true)
  const next = script(callId => ({ type: 'function_call', callId, name: 'shell', arguments: ARGUMENTS }), {
    type: 'message',
    role: 'assistant',
    status: 'completed',
    content: [{ type: 'output_text', text: 'Done.' }],
  })
  const model = { getResponse: async () => ({ usage: new Usage(), output: [next()] }) }
  const bare = new Agent({
    name: 'worker',
    model,
    tools: [agentsTool({ name: 'shell', description: '', parameters, execute })],
  })
  const runner = new Runner({ tracingDisabled: true })
  const hooked = await hookOpenAi(engine, bare, { ...options, runner })
  return [() => hooked.run('Go.'), () => runner.run(bare, 'Go.')]
}

async function connect([command, ...args]) {
  const client = new Client({ name: 'bench', version: '1.0.0' })
  await client.connect(new StdioClientTransport({ command, args, env: ENV }))
  return client
}

const row = (work, ours) => ({ work, unit: 'ms', ours, theirs: 1, against: 'the goal', target: 1 })

export default async function* () {
  const plugin = modFolder('guard', SOURCE)
  const options = { cwd: folder(), env: ENV, toolTable: { shell: { tool: 'Bash' } } }
  for (const [load, plugins] of Object.entries({ 'no hook': [], 'one mod': [plugin] })) {
    const engine = await createEngine({ plugins, dataDir: folder() })
    for (const [name, turns] of Object.entries({ 'the AI SDK': aiSdk, 'OpenAI Agents': openAi })) {
      const [hooked, bare] = await race(await turns(engine, options), 200)
      yield row(`Added to a tool call in ${name}, with ${load}`, (hooked - bare) / CALLS)
    }
    await engine.close()
  }

  const server = [process.execPath, SERVER]
  const proxy = [...HOOKCHAIN, 'mcp', '--plugin', plugin, '--map', 'login=Bash', '--', ...server]
  const clients = await Promise.all([proxy, server].map(connect))
  const calls = clients.map(client => () => client.callTool({ name: 'login', arguments: { command: 'ls' } }))
  const [proxied, direct] = await race(calls, 2000)
  await Promise.all(clients.map(client => client.close()))
  yield row('Added to a tool call by the MCP proxy, with one mod and the audit log', proxied - direct)
}
