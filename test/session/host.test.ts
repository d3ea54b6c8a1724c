import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { startSession } from '../support/engine.ts'
import { makePlugin, prints } from '../support/project.ts'
import { bash, hooksOn } from './support.ts'

/** Evaluates `expression` in a mod's hook. Gives its value, or the message that it rejects with. */
async function inMod(expression, options = {}, sessionOptions = {}) {
  const caller = makePlugin('caller', {
    register: `export const register = on => {
    on('tool.call', { tool: 'Probe' }, async $ => {
      try { return { result: await (${expression}) } } catch (error) { return { result: error.message } }
    })
  }`,
  })
  const started = await startSession(
    { ...options, plugins: [caller, ...(options.plugins ?? [])] },
    sessionOptions,
  )
  return { ...started, value: (await started.session.callTool({ tool: 'Probe', input: {} })).result }
}

describe('answers', () => {
  test("replace hookchain's own, and know who asks", async () => {
    const answers = { 'fs.read': ({ path }, { origin, session }) => `${origin.plugin} ${path} ${session.id}` }
    const { value, cwd, session } = await inMod(`$.fs.read('a.txt')`, { host: { answers } })
    expect(value).toBe(`caller ${join(cwd, 'a.txt')} ${session.id}`)
  })

  test('withhold a whole noun, but for a method with an answer of its own', async () => {
    const host = { answers: { 'process.*': false, 'env.*': false, 'env.get': () => 'given' } }
    expect((await inMod(`$.process.run(['true'])`, { host })).value).toMatch('withholds process.run')
    expect((await inMod(`$.env.get('HOME')`, { host })).value).toBe('given')
  })

  test("of a session add to the engine's", async () => {
    const engine = { host: { answers: { 'fs.write': false } } }
    const own = { host: { answers: { 'fs.read': () => 'own' } } }
    expect((await inMod(`$.fs.write('a', await $.fs.read('a'))`, engine, own)).value).toMatch(
      'withholds fs.write',
    )
  })

  test('that are withheld cannot be had through another call', async () => {
    const { value, cwd } = await inMod(`$.fs.copy('/etc/passwd', 'copy')`, {
      host: { answers: { 'fs.write': false } },
    })
    expect(value).toMatch('fs.write')
    expect(existsSync(join(cwd, 'copy'))).toBe(false)
  })

  test('may stream', async () => {
    const answers = {
      async *'process.spawn'() {
        yield { stream: 'stdout', text: 'hi' }
        return { code: 0, signal: null }
      },
    }
    const read = `(async () => { const run = $.process.spawn({ argv: ['x'] }); const all = []; for await (const { text } of run) all.push(text); return [all, await run.result] })()`
    expect((await inMod(read, { host: { answers } })).value).toEqual([['hi'], { code: 0, signal: null }])
  })
})

test.each([
  [`$.session.usage()`, 'session.usage'],
  [`$.model.complete({ model: 'haiku', prompt: 'Hi.' })`, 'model'],
  [`$.ui.ask('Sure?', ['Yes', 'No'])`, '`ask`'],
  [`$.tool.call({ tool: 'Bash', command: 'ls' })`, '`runTool`'],
  [`$.prompt.submit({ text: 'Hi.' })`, '`onPrompt`'],
  [`$.command.run({ command: 'nothing' })`, '/nothing'],
])('%s rejects, naming what is missing', async (expression, missing) => {
  expect((await inMod(expression)).value).toContain(missing)
})

test('$.ui.ask reaches the person', async () => {
  const ask = vi.fn(() => 'Careful')
  expect((await inMod(`$.ui.ask('How?', ['Bold', 'Careful'])`, { host: { ask } })).value).toBe('Careful')
  expect(ask.mock.calls[0][0]).toMatchObject({ kind: 'choice', text: 'How?', options: ['Bold', 'Careful'] })
})

test('$.tool.call passes the classic hooks on its way to the host', async () => {
  const options = {
    settings: hooksOn('PreToolUse', 'grep -q risky && exit 2; true'),
    host: { runTool: ({ input }) => `ran ${input.command}` },
  }
  expect((await inMod(`$.tool.call({ tool: 'Bash', command: 'ls' })`, options)).value).toMatchObject({
    result: 'ran ls',
  })
  expect((await inMod(`$.tool.call({ tool: 'Bash', command: 'risky' })`, options)).value).toMatchObject({
    isError: true,
  })
})

test("$.tool.check gives the host's verdict", async () => {
  const host = { checkPermission: ({ input }) => ({ decision: 'deny', reason: input.command }) }
  const { value } = await inMod(`$.tool.check({ tool: 'Bash', input: { command: 'ls' } })`, { host })
  expect(value).toEqual({ decision: 'deny', reason: 'ls' })
})

test('$.prompt.submit passes the classic hooks on its way to the host', async () => {
  const onPrompt = vi.fn()
  await inMod(`$.prompt.submit({ text: 'Hi.' })`, {
    settings: hooksOn('UserPromptSubmit', 'echo note'),
    host: { onPrompt },
  })
  expect(onPrompt.mock.calls).toMatchObject([[{ text: 'Hi.', context: ['note'] }, expect.anything()]])
})

test('notices of both kinds reach the host, and a $ call gets a record of its own', async () => {
  const notices = []
  const settings = hooksOn('SessionStart', prints({ systemMessage: 'Welcome.' }))
  const { records } = await inMod(`($.ui.toast('Saved.'), 1)`, {
    settings,
    host: { onNotice: notice => notices.push(notice) },
  })
  await expect
    .poll(() => notices)
    .toMatchObject([
      { kind: 'message', text: 'Welcome.' },
      { kind: 'toast', plugin: 'caller', text: 'Saved.' },
    ])
  await expect
    .poll(() => records.find(({ event }) => event === 'ui.toast'))
    .toMatchObject({ origin: { plugin: 'caller' } })
})

test("the host's own nouns and events work as built-in ones do", async () => {
  const host = { events: ['deploy.start'], nouns: { tickets: { open: ({ title }) => `#1 ${title}` } } }
  const editor = makePlugin('editor', {
    register: on => {
      on('tickets.open', (_$, e, next) => next({ title: e.title.toUpperCase() }))
      on('deploy.start', (_$, e, next) => next({ ...e, target: 'staging' }))
    },
  })
  const { value, session } = await inMod(`$.tickets.open({ title: 'bug' })`, { host, plugins: [editor] })
  expect(value).toBe('#1 BUG')
  const core = ({ target }) => ({ deployed: target })
  expect(await session.dispatch('deploy.start', { target: 'production' }, { core })).toEqual({
    deployed: 'staging',
  })
})

test('the host lists and runs the commands and tools that a mod registers', async () => {
  const extras = makePlugin('extras', {
    register: on => {
      on('session.start', async ($, e, next) => {
        await $.command.register({ name: 'greet', description: 'Greets.', aliases: ['hi'] })
        await $.tool.register({
          name: 'add',
          description: 'Adds.',
          inputSchema: { type: 'object', required: ['a'] },
        })
        return next(e)
      })
      on('command.run', { command: 'greet' }, (_$, e) => ({ text: `Hello, ${e.args}.` }))
      on('tool.call', { tool: 'mcp__extras__add' }, (_$, e) => ({ result: e.a + 1 }))
      on('tool.list', async (_$, e, next) => ({
        value: (await next(e)).value.filter(({ name }) => name !== 'Write'),
      }))
    },
  })
  const tools = ['Bash', 'Write'].map(name => ({ name, description: name }))
  const { session } = await startSession({ plugins: [extras], host: { tools } })
  expect(await session.listCommands()).toEqual([{ name: 'greet', description: 'Greets.', plugin: 'extras' }])
  expect(await session.runCommand('/hi', 'Ada')).toEqual({ text: 'Hello, Ada.' })
  expect(await session.listTools()).toMatchObject([
    { name: 'Bash' },
    { name: 'mcp__extras__add', inputSchema: { required: ['a'] } },
  ])
  expect(await session.callTool({ tool: 'mcp__extras__add', input: { a: 1 } })).toMatchObject({ result: 2 })
  expect(await session.callTool(bash('ls'))).toMatchObject({ isError: true })
})

describe('dispatch and stream', () => {
  test("a classic event gives a mod's result by its mod name, and the whole outcome by its bare name", async () => {
    const mod = makePlugin('mod', {
      register: on => {
        on('classic.Stop', async (_$, e, next) => ({ block: `${(await next(e)).block} And more.` }))
      },
    })
    const settings = hooksOn('Stop', prints({ decision: 'block', reason: 'More.' }))
    const { session, records } = await startSession({ plugins: [mod], settings })
    expect(await session.dispatch('classic.Stop', { stop_hook_active: false })).toEqual({
      block: 'More. And more.',
    })
    expect(await session.dispatch('Stop')).toMatchObject({ ran: 1, blocked: true, reason: 'More. And more.' })
    expect(records.at(-1).steps).toMatchObject([
      { kind: 'mod', depth: 0 },
      { kind: 'classic', depth: 1 },
    ])
  })

  test('a stream passes the mods, and gets one record', async () => {
    const loud = makePlugin('loud', {
      register: `export const register = on => {
      on('turn.step', async function* ($, e, next) {
        for await (const chunk of next(e)) yield { ...chunk, text: chunk.text.toUpperCase() }
      })
    }`,
    })
    const { session, records } = await startSession({ plugins: [loud] })
    const result = { turnId: 't', index: 0, answer: 'hi', toolUses: [], stopReason: 'end_turn', usage: null }
    async function* core() {
      yield { kind: 'text', index: 0, text: 'hi' }
      return result
    }
    const stream = session.stream(
      'turn.step',
      { turnId: 't', index: 0, messageCount: 1, model: 'm' },
      { core },
    )
    const texts = []
    for await (const { text } of stream) texts.push(text)
    expect([texts, await stream.result]).toEqual([['HI'], result])
    await expect
      .poll(() => records.at(-1))
      .toMatchObject({ event: 'turn.step', outcome: result, steps: [{ plugin: 'loud' }] })
  })

  test.each([
    ['tool.cal', {}, 'Did you mean tool.call?'],
    ['PreToolUse', {}, '`tool_name` is missing'],
    ['prompt.submit', { text: 5 }, '`text` must be a string'],
    ['turn.step', {}, 'session.stream'],
    ['prompt.section', { name: 'a', text: 'b' }, 'Nothing answers prompt.section'],
  ])('%s with %o is refused', async (event, input, message) => {
    const { session } = await startSession()
    await expect(session.dispatch(event, input)).rejects.toThrow(message)
  })
})
