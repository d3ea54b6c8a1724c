import {
  Agent,
  applyPatchTool,
  assistant,
  handoff,
  MCPServerStdio,
  MemorySession,
  OpenAIProvider,
  Runner,
  RunState,
  setTracingDisabled,
  shellTool,
  tool,
  Usage,
  webSearchTool,
} from '@openai/agents'
import { hookAgent } from 'hookchain/openai-agents'
import { describe, expect, onTestFinished, test } from 'vitest'
import { z } from 'zod'
import { startEngine } from '../support/engine.ts'
import { commands, makeFolder, makePlugin } from '../support/project.ts'
import { ROOT } from './examples.ts'
import { asks, describeLibrary, shell, starter, testExample } from './library-suite.ts'

setTracingDisabled(true)

/** `arrange` may put the agent that has the shell tool inside another. */
const start = starter((engine, { url, execute, needsApproval, arrange = agent => agent }, options) => {
  const run = (input, _context, { signal }) => execute(input, signal)
  const own = tool({
    name: 'shell',
    description: '',
    parameters: z.object({ cmd: z.string() }),
    execute: run,
    needsApproval,
  })
  const modelProvider = new OpenAIProvider({ baseURL: url, apiKey: 'x', useResponses: false })
  const runner = new Runner({ model: 'stand-in', modelProvider, tracingDisabled: true })
  return hookAgent(engine, arrange(new Agent({ name: 'worker', tools: [own] })), { runner, ...options })
})

function driver(method) {
  async function send(hooked, input, signal) {
    const running = hooked[method](input, { signal })
    if (method === 'stream') for await (const event of running) expect(event).toHaveProperty('type')
    const result = await (running.result ?? running)
    const pending = result.interruptions.length
    return { text: pending > 0 ? '' : result.finalOutput, pending, stored: result.state.toString() }
  }
  async function answer(hooked, { stored }, isApproved, options) {
    const state = await RunState.fromString(hooked.agent, stored)
    for (const item of state.getInterruptions()) state[isApproved ? 'approve' : 'reject'](item, options)
    return send(hooked, state)
  }
  return { start, send, answer, reply: assistant }
}

describe.each(['run', 'stream'])('%s', method => describeLibrary('OpenAI Agents', driver(method)))

const { send, answer } = driver('run')
const denies = { register: on => on('tool.call', { tool: 'Bash' }, () => ({ deny: 'Not here.' })) }

test('"always approve" does not answer a hook\'s later questions', async () => {
  const { hooked, made, sent } = await start({
    plugin: { register: asks },
    steps: [shell('touch first'), shell('touch second')],
  })
  await answer(hooked, await send(hooked, 'Go.'), true, { alwaysApprove: true })
  expect(['first', 'second'].map(made)).toEqual([true, false])
  expect(sent(2)).toContain('needs approval')
})

test('a state that was restored for the bare agent is refused', async () => {
  let bare = null
  const arrange = agent => {
    bare = agent
    return agent
  }
  const { hooked } = await start({ plugin: { register: asks }, steps: [shell('true')], arrange })
  const state = await RunState.fromString(bare, (await send(hooked, 'Go.')).stored)
  await expect(hooked.run(state)).rejects.toThrow('hooked.agent')
})

test.each([
  ['an agent', agent => agent],
  ['a Handoff', agent => handoff(agent)],
])('the hooks follow a handoff to %s, which may lead back', async (_kind, wrap) => {
  const arrange = worker => {
    const front = new Agent({ name: 'front', handoffs: [wrap(worker)] })
    worker.handoffs.push(front)
    return front
  }
  const steps = [{ tool: 'transfer_to_worker', input: {} }, shell('touch marker')]
  const { hooked, made, sent } = await start({ plugin: denies, steps, arrange })
  await hooked.run('Go.')
  expect(made('marker')).toBe(false)
  expect(sent(2)).toContain('Not here.')
})

test('an agent that is used as a tool can be hooked too', async () => {
  const agents = {}
  const arrange = worker => Object.assign(agents, { worker, front: new Agent({ name: 'front' }) }).front
  const steps = [{ tool: 'worker', input: { input: 'Work.' } }, shell('touch marker')]
  const { hooked, made, sent } = await start({ plugin: denies, steps, arrange })
  agents.front.tools.push(hooked.hook(agents.worker).asTool({ toolName: 'worker' }))
  await hooked.run('Go.')
  expect(made('marker')).toBe(false)
  expect(sent(2)).toContain('Not here.')
})

test("an MCP server's tools are hooked", async () => {
  const cwd = makeFolder()
  const server = new MCPServerStdio({
    command: process.execPath,
    args: [`${ROOT}test/hosts/fixtures/mcp-server.js`],
    cwd,
  })
  await server.connect()
  onTestFinished(() => server.close())
  const register = on => on('tool.call', { command: /forbidden/ }, () => ({ deny: 'Not here.' }))
  const steps = ['touch forbidden', 'touch harmless'].map(command => ({ tool: 'shell', input: { command } }))
  const arrange = () => new Agent({ name: 'front', mcpServers: [server] })
  const { hooked, made } = await start({
    plugin: { register },
    steps,
    cwd,
    arrange,
    options: { toolTable: {} },
  })
  await hooked.run('Go.')
  expect(['forbidden', 'harmless'].map(made)).toEqual([false, true])
})

test("a Stop hook's continuation does not repeat what the SDK's session keeps", async () => {
  const hooks = { Stop: commands('test -e once || { touch once; echo More. >&2; exit 2; }') }
  const { hooked, requests } = await start({ plugin: { hooks }, steps: ['Finished.'] })
  await hooked.run('Go.', { session: new MemorySession() })
  expect(requests[1].messages.map(({ role }) => role)).toEqual(['user', 'assistant', 'user'])
})

test('the shell and patch tools are Bash, Write and Edit, and a hosted tool is reported', async () => {
  const register = on => {
    on('tool.call', { tool: 'Bash', command: /^rm/ }, () => ({ deny: 'No rm.' }))
    on('tool.call', { file_path: /^\/.*\.env$/ }, (_$, e) => ({ deny: `No ${e.tool} there.` }))
  }
  const done = []
  const run = async ({ commands: [command] }) => {
    done.push(command)
    return { output: [{ stdout: 'Listed.', stderr: '', outcome: { type: 'exit', exitCode: 0 } }] }
  }
  const edit = async ({ path }) => void done.push(path)
  const patches = [
    { type: 'create_file', path: '.env', diff: '+A=1\n' },
    { type: 'update_file', path: '.env', diff: '@@\n-A=1\n+A=2\n' },
    { type: 'update_file', path: 'a.txt', moveTo: '.env', diff: '@@\n-a\n+b\n' },
    { type: 'delete_file', path: '.env' },
    { type: 'update_file', path: 'b.txt', diff: '@@\n-a\n+b\n' },
  ]
  const replies = [
    [
      { type: 'shell_call', callId: 'shell', action: { commands: ['ls', 'rm x', 'pwd'] } },
      ...patches.map((operation, index) => ({
        type: 'apply_patch_call',
        callId: `${index}`,
        status: 'completed',
        operation,
      })),
    ],
    [
      {
        type: 'message',
        role: 'assistant',
        status: 'completed',
        content: [{ type: 'output_text', text: 'Done.' }],
      },
    ],
  ]
  const model = { getResponse: async () => ({ usage: new Usage(), output: replies.shift() }) }
  const editor = { createFile: edit, updateFile: edit, deleteFile: edit }
  const agent = new Agent({
    name: 'worker',
    model,
    tools: [shellTool({ shell: { run } }), applyPatchTool({ editor }), webSearchTool()],
  })
  const { engine, problems } = await startEngine({ plugins: [makePlugin('guard', { register })] })
  const { history } = await (await hookAgent(engine, agent, { cwd: makeFolder(), env: {} })).run('Go.')

  expect(done).toEqual(['ls', 'b.txt'])
  expect(JSON.stringify(history)).toMatch(/Listed.*No rm.*No Write.*No Edit.*No Write.*No Write/)
  expect(problems.map(({ code }) => code)).toEqual(['tool-not-hooked'])
})

testExample('hosts/openai-agents.md', url => ({
  OPENAI_BASE_URL: url,
  OPENAI_API_KEY: 'x',
  OPENAI_AGENTS_DISABLE_TRACING: '1',
}))
