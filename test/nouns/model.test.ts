import { expect, test } from 'vitest'
import { startMod } from './mod.ts'

const says = text => ({ content: [{ type: 'text', text }], usage: { input_tokens: 2, output_tokens: 1 } })
const HI = { model: 'haiku', prompt: 'Hi' }

async function startWith(reply, options) {
  const requests = []
  const model = async request => reply(requests[requests.push(request) - 1])
  return { ...(await startMod({ host: { model }, ...options })), requests }
}

test("completes on the host's model, whole or as a stream", async () => {
  const script = async ($, request) => (await $.model.stream(request).next()).value
  const { $, run, requests } = await startWith(() => says('Hello'), { script })
  expect(await $.model.complete({ ...HI, system: 'Be brief.' })).toEqual({
    isAnswered: true,
    text: 'Hello',
    model: 'haiku',
    usage: { input_tokens: 2, output_tokens: 1, cache_read_input_tokens: 0, cache_creation_input_tokens: 0 },
  })
  expect(requests).toMatchObject([
    { system: 'Be brief.', maxTokens: 1024, messages: [{ role: 'user', content: 'Hi' }] },
  ])
  expect(await run(HI)).toEqual({ text: 'Hello' })
})

test('a failure, silence and a timeout are results', async () => {
  const replies = [
    () => Promise.reject(Object.assign(new Error('Slow down, token=made-up'), { status: 429 })),
    () => says(''),
    () => new Promise(() => {}),
  ]
  const { $, problems } = await startWith(() => replies.shift()())
  expect(await $.model.complete(HI)).toMatchObject({ reason: 'api-error', status: 429, error: 'rate_limit' })
  expect(problems).toMatchObject([
    { code: 'mod-model-failed', message: expect.not.stringContaining('made-up') },
  ])
  expect(await $.model.complete(HI)).toMatchObject({ isAnswered: false, reason: 'empty-reply' })
  expect(await $.model.complete({ ...HI, timeoutMs: 20 })).toMatchObject({
    isAnswered: false,
    reason: 'aborted',
  })
})

test('the model gets messages as a hook left their text', async () => {
  const guard = on =>
    on('model.complete', (_$, e, next) => next({ ...e, prompt: e.prompt.replace('key', '***') }))
  const { $, requests } = await startWith(() => says('ok'), { guard })
  const chat = last =>
    ['a', 'b', last].map((content, index) => ({ role: index === 1 ? 'assistant' : 'user', content }))
  await $.model.complete({ ...HI, prompt: chat('c') })
  await $.model.complete({ ...HI, prompt: chat('key') })
  expect(requests[0].messages).toEqual(chat('c'))
  expect(JSON.stringify(requests[1].messages)).not.toContain('key')
})

test('classifies by the label that the model names', async () => {
  const replies = ['"Bug".', 'Neither, I think', '']
  const { $ } = await startWith(() => says(replies.shift()))
  expect(await $.model.classify('a', ['bug', 'feature'])).toBe('bug')
  expect(await $.model.classify('a', ['bug', 'feature'])).toBe(undefined)
  await expect($.model.classify('a', ['bug', 'feature'])).rejects.toThrow('empty-reply')
})

test('continues the conversation, unless a hook on forks refuses', async () => {
  const guard = on => on('model.fork', { prompt: 'Leak' }, () => ({ deny: 'No forks.' }))
  const { $, session, requests } = await startWith(() => says('ok'), { guard })
  expect(await $.model.fork({ prompt: 'More' })).toEqual({ isAnswered: false, reason: 'nothing-to-fork' })
  await session.submitPrompt('Question')
  await session.finishTurn('Answer')
  expect(await $.model.fork({ prompt: 'More' })).toMatchObject({ text: 'ok' })
  expect(await $.model.complete({ from: {}, prompt: 'More' })).toMatchObject({ text: 'ok' })
  await expect($.model.complete({ from: {}, prompt: 'Leak' })).rejects.toThrow('No forks.')
  const messages = [
    { content: [{ text: 'Question' }] },
    { content: [{ text: 'Answer' }] },
    { content: 'More' },
  ]
  expect(requests).toMatchObject([{ messages }, { messages }])
})

test('without a model, the call names what is missing', async () => {
  const { $ } = await startMod()
  await expect($.model.complete(HI)).rejects.toThrow('host.model')
})
