import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import { experimental_createSteering as createSteering, stepCountIs, ToolLoopAgent, tool } from 'ai'
import { hookAgent } from 'hookchain/ai-sdk'
import { describe, expect, test } from 'vitest'
import { z } from 'zod'
import { commands } from '../support/project.ts'
import { serve } from '../support/server.ts'
import { asks, describeLibrary, says, shell, starter, testExample } from './library-suite.ts'

const modelAt = (url, id = 'stand-in') =>
  createOpenAICompatible({ name: 'local', baseURL: url, apiKey: 'x' })(id)

const start = starter((engine, { url, execute, needsApproval, tools, ...settings }, options) => {
  const run = (input, { abortSignal }) => execute(input, abortSignal)
  const own = tool({ inputSchema: z.object({ cmd: z.string() }), execute: run, needsApproval })
  const agent = new ToolLoopAgent({
    model: modelAt(url),
    tools: { shell: own, ...tools },
    onError() {},
    ...settings,
  })
  return hookAgent(engine, agent, { models: { small: modelAt(url, 'small-one') }, ...options })
})

function driver(method) {
  async function send(hooked, input, abortSignal) {
    const history = typeof input === 'string' ? [{ role: 'user', content: input }] : input
    const result = await hooked[method]({
      ...(typeof input === 'string' ? { prompt: input } : { messages: input }),
      abortSignal,
    })
    const [text, content, messages] = await Promise.all([
      result.text,
      result.content,
      result.responseMessages,
    ])
    const questions = content.filter(({ type }) => type === 'tool-approval-request')
    return { text, questions, pending: questions.length, stored: JSON.stringify([...history, ...messages]) }
  }
  function answer(hooked, { questions, stored }, approved) {
    const content = questions.map(({ approvalId }) => ({
      type: 'tool-approval-response',
      approvalId,
      approved,
    }))
    return send(hooked, [...JSON.parse(stored), { role: 'tool', content }])
  }
  return { start, send, answer, reply: content => ({ role: 'assistant', content }) }
}

describe.each(['generate', 'stream'])('%s', method => {
  const { send } = driver(method)
  describeLibrary('the AI SDK', driver(method))

  test("an approval request carries the hook's question", async () => {
    const { hooked } = await start({
      plugin: { register: asks },
      steps: [shell('true')],
      toolApproval: () => 'approved',
    })
    expect((await send(hooked, 'Go.')).questions).toMatchObject([{ reason: 'Are you sure?' }])
  })

  test.each([
    ['a function', () => 'denied'],
    ['a status', { shell: 'denied' }],
    ["a tool's function", { shell: ({ cmd }) => (cmd.includes('marker') ? 'denied' : undefined) }],
  ])("the agent's toolApproval holds as %s", async (_form, toolApproval) => {
    const { hooked, made } = await start({ plugin: {}, steps: [shell('touch marker')], toolApproval })
    expect((await send(hooked, 'Go.')).text).toBe('Done.')
    expect(made('marker')).toBe(false)
  })

  test('a tool that throws raises PostToolUseFailure, and a batch has its hook', async () => {
    const hooks = {
      PostToolUseFailure: says('PostToolUseFailure', 'It broke.'),
      PostToolBatch: says('PostToolBatch', 'All in.'),
    }
    const { hooked, sent } = await start({ plugin: { hooks }, steps: [shell('exit 3')] })
    await send(hooked, 'Go.')
    expect(sent(1)).toMatch(/Command failed.*It broke.*All in/)
  })

  test('turn.step can change the model, the text and the calls', async () => {
    const register = on =>
      on('turn.step', async function* (_$, e, next) {
        for await (const chunk of next({ ...e, model: 'small' })) {
          if (chunk.kind === 'text') yield { ...chunk, text: `${chunk.text} Step ${e.index}.` }
          else yield chunk.kind === 'input' ? { ...chunk, json: chunk.json.replace('first', 'other') } : chunk
        }
      })
    const { hooked, made, requests } = await start({ plugin: { register }, steps: [shell('touch first')] })
    expect((await send(hooked, 'Go.')).text).toBe('Done. Step 1.')
    expect(['first', 'other'].map(made)).toEqual([false, true])
    expect(requests.map(({ model }) => model)).toEqual(['small-one', 'small-one'])
  })

  test('turn.step can answer with no request', async () => {
    const register = on =>
      on('turn.step', async function* (_$, { turnId, index }) {
        yield { kind: 'text', index: 0, text: 'Canned.' }
        return { turnId, index, answer: 'Canned.', toolUses: [], stopReason: 'end_turn', usage: null }
      })
    const { hooked, requests } = await start({ plugin: { register }, steps: [] })
    expect((await send(hooked, 'Go.')).text).toBe('Canned.')
    expect(requests).toEqual([])
  })

  test('beneath turn.step the SDK still retries, and a failure raises StopFailure', async () => {
    const register = on =>
      on('turn.step', async function* (_$, e, next) {
        return yield* next({ ...e, model: 'unheard-of' })
      })
    let count = 0
    const url = await serve((_request, response) =>
      response.writeHead(++count && 503, { 'retry-after-ms': '1' }).end(),
    )
    const plugin = { register, hooks: { StopFailure: commands('touch failed') } }
    const { hooked, made, problems } = await start({ plugin, steps: [], model: modelAt(url), maxRetries: 1 })
    await expect(send(hooked, 'Go.')).rejects.toThrow()
    expect([count, made('failed')]).toEqual([2, true])
    expect(problems.map(({ code }) => code)).toContain('model-not-switched')
  })

  test('the step limit outranks a Stop hook, and that is reported', async () => {
    const hooks = { Stop: commands('echo More. >&2; exit 2') }
    const { hooked, requests, problems } = await start({
      plugin: { hooks },
      steps: [],
      stopWhen: stepCountIs(2),
    })
    await send(hooked, 'Go.')
    expect(requests).toHaveLength(2)
    expect(problems.map(({ code }) => code)).toEqual(['continuation-lost'])
  })
})

test('a steered message meets the prompt hooks', async () => {
  const register = on => on('prompt.submit', { text: /secret/ }, () => ({ drop: 'No.' }))
  const steering = createSteering()
  const execute = () => void ['A secret.', 'Hurry.'].map(text => steering.steer(text))
  const { hooked, sent } = await start({ plugin: { register }, steps: [shell('true')], execute })
  await hooked.generate({ prompt: 'Go.', experimental_steering: steering })
  expect(sent(1)).toContain('Hurry.')
  expect(sent(1)).not.toContain('secret')
})

test("a tool's own value and error reach the app, and of a streaming tool only the last output", async () => {
  const [value, error] = [{ at: new Date(0) }, new RangeError('Too far.')]
  const inputSchema = z.object({})
  const tools = {
    streams: tool({
      inputSchema,
      async *execute() {
        yield 'Unchecked.'
        yield value
      },
    }),
    fails: tool({ inputSchema, execute: () => Promise.reject(error) }),
    remote: tool({ inputSchema }),
  }
  const register = on => on('tool.call', (_$, e, next) => next(e))
  const steps = [['streams', 'fails'].map(name => ({ tool: name, input: {} }))]
  const { hooked, problems } = await start({ plugin: { register }, steps, tools })
  const { content } = await hooked.generate({ prompt: 'Go.' })
  expect(content.find(({ type }) => type === 'tool-result').output).toBe(value)
  expect(content.find(({ type }) => type === 'tool-error').error).toBe(error)
  expect(problems).toMatchObject([{ code: 'tool-not-hooked', message: expect.stringContaining('remote') }])
})

testExample('hosts/ai-sdk.md', url => ({ MODEL_URL: url, MODEL_KEY: 'x', MODEL: 'stand-in' }))
