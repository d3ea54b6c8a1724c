import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { startSession } from '../support/engine.ts'
import { commands, makePlugin, prints } from '../support/project.ts'
import { bash, decides, hooksOn, output } from './support.ts'

const passing = () =>
  makePlugin('passing', {
    register: on => {
      on('*', (_$, e, next) => next(e))
      on('tool.run', (_$, e, next) => next(e))
    },
  })

describe('a mod on tool.call', () => {
  test('refuses one call and lets another through', async () => {
    const guard = makePlugin('guard', {
      register: on => {
        on('tool.call', { tool: 'Bash', command: /rm -rf/ }, () => ({ deny: 'No rm -rf here.' }))
      },
    })
    const { session } = await startSession({ plugins: [guard] })
    const run = vi.fn(() => 'README.md')
    expect(await session.callTool(bash('rm -rf /'), run)).toEqual({ deny: 'No rm -rf here.' })
    expect(run).not.toHaveBeenCalled()
    expect(await session.callTool(bash('ls'), run)).toEqual({ result: 'README.md', context: [] })
  })

  test('rewrites the input and the result, and adds context', async () => {
    const editor = makePlugin('editor', {
      register: on => {
        on('tool.call', async (_$, e, next) => {
          const outcome = await next({ ...e, command: `${e.command} -l` })
          return { ...outcome, result: outcome.text.toUpperCase(), context: ['note'] }
        })
      },
    })
    const { session } = await startSession({ plugins: [editor] })
    expect(await session.callTool(bash('ls'), ({ command }) => command)).toEqual({
      result: 'LS -L',
      context: ['note'],
    })
  })

  test('that changes nothing leaves the very input and the very result', async () => {
    const { session } = await startSession({ plugins: [passing()] })
    const input = { since: new Date(0), onLine() {}, nested: { list: [1, undefined] } }
    const result = new (class Report {
      at = new Date(1)
      rows = new Map([[1, 2]])
      bytes = Buffer.from('hi')
    })()
    const run = vi.fn(() => result)
    expect((await session.callTool({ tool: 'Query', input }, run)).result).toBe(result)
    expect(run.mock.calls[0][0]).toBe(input)
  })

  test('that changes one argument leaves the others as the caller gave them', async () => {
    const editor = makePlugin('editor', {
      register: on => {
        on('tool.call', (_$, e, next) => next({ ...e, limit: 10 }))
      },
    })
    const { session } = await startSession({ plugins: [editor] })
    const since = new Date(0)
    const { result } = await session.callTool({ tool: 'Query', input: { since, limit: 99 } }, input => input)
    expect(result).toEqual({ since, limit: 10 })
  })

  test('is told that changing only the text has no effect', async () => {
    const editor = makePlugin('editor', {
      register: on => {
        on('tool.call', async (_$, e, next) => ({ ...(await next(e)), text: 'masked' }))
      },
    })
    const { session, problems } = await startSession({ plugins: [editor] })
    await session.callTool(bash('env'), () => 'secret')
    expect(problems).toMatchObject([{ code: 'text-not-applied' }])
  })

  test('sees the real tool although an argument has a reserved name, and the argument reaches the tool', async () => {
    const witness = makePlugin('witness', {
      register: on => {
        on('tool.call', async (_$, e, next) => ({
          ...(await next({ ...e, added: 1 })),
          context: [`${e.tool} ${e.tool_use_id} ${e.agentId}`],
        }))
      },
    })
    const { session } = await startSession({ plugins: [witness, passing()] })
    const input = { tool: 'Read', tool_use_id: 'forged', agentId: 'forged' }
    expect(await session.callTool({ tool: 'Bash', input, id: 'real' }, given => given)).toEqual({
      result: { ...input, added: 1 },
      context: ['Bash real undefined'],
    })
  })

  test('can run the tool again, but not from tool.run', async () => {
    const twice = event =>
      makePlugin('twice', {
        register: `export const register = on => { on('${event}', async ($, e, next) => (await next(e), next(e))) }`,
      })
    const run = vi.fn(() => 'ok')
    const retrying = await startSession({ plugins: [twice('tool.call')] })
    expect(await retrying.session.callTool(bash('ls'), run)).toMatchObject({ result: 'ok' })
    expect(run).toHaveBeenCalledTimes(2)
    const cheating = await startSession({ plugins: [twice('tool.run')] })
    expect(await cheating.session.callTool(bash('ls'), run)).toHaveProperty('deny')
    expect(run).toHaveBeenCalledTimes(3)
  })

  test('sees a classic denial as an error, and the caller still gets a denial', async () => {
    const settings = hooksOn('PreToolUse', decides('deny', 'Not today.'))
    const { session } = await startSession({ plugins: [passing()], settings })
    expect(await session.callTool(bash('ls'), () => 'ran')).toEqual({ deny: 'Not today.' })
  })
})

describe.each([
  ['alone', () => []],
  ['beneath a mod', () => [passing()]],
])('classic hooks %s', (_name, plugins) => {
  const start = settings => startSession({ settings, plugins: plugins() })

  test('rewrite the input, replace the output and add context in order', async () => {
    const { session } = await start({
      hooks: {
        PreToolUse: commands(
          output('PreToolUse', { updatedInput: { command: 'pwd' }, additionalContext: 'before' }),
        ),
        PostToolUse: commands(
          output('PostToolUse', { updatedToolOutput: 'masked', additionalContext: 'after' }),
          prints({ decision: 'block', reason: 'Lint fails.' }),
        ),
      },
    })
    const run = vi.fn(() => 'secret')
    expect(await session.callTool({ tool: 'Query', input: { command: 'ls' } }, run)).toEqual({
      result: 'masked',
      context: ['before', 'Lint fails.', 'after'],
    })
    expect(run.mock.calls[0][0]).toEqual({ command: 'pwd' })
  })

  test('hear of a tool that throws, which gives isError', async () => {
    const { session, cwd } = await start(hooksOn('PostToolUseFailure', 'cat > failure.json'))
    const outcome = await session.callTool(bash('ls'), () => Promise.reject(new Error('No such file.')))
    expect(outcome).toEqual({ isError: true, result: 'No such file.', context: [] })
    expect(JSON.parse(readFileSync(join(cwd, 'failure.json'), 'utf8'))).toMatchObject({
      error: 'No such file.',
    })
  })

  test('that end the turn before the tool keep it from running', async () => {
    const { session } = await start(
      hooksOn('PreToolUse', prints({ continue: false, stopReason: 'Over budget.' })),
    )
    const run = vi.fn()
    expect(await session.callTool(bash('ls'), run)).toEqual({ deny: 'Over budget.', stop: 'Over budget.' })
    expect(run).not.toHaveBeenCalled()
  })

  test('that end the turn after the tool keep its result', async () => {
    const { session } = await start(
      hooksOn('PostToolUse', prints({ continue: false, stopReason: 'Enough.' })),
    )
    expect(await session.callTool(bash('ls'), () => 'ok')).toEqual({
      result: 'ok',
      context: [],
      stop: 'Enough.',
    })
  })

  test.each([[undefined], [null], [{ id: 10n }], [Number.NaN]])(
    'leave a result of %o as it is',
    async result => {
      const { session, problems } = await start(hooksOn('PostToolUse', 'true'))
      expect(await session.callTool(bash('ls'), () => result)).toEqual({ result, context: [] })
      expect(problems).toEqual([])
    },
  )

  test('never pass on a result that nests too deeply to be checked', async () => {
    const { session } = await start(hooksOn('PostToolUse', 'true'))
    const result = Array.from({ length: 1200 }).reduce(inner => ({ inner }), {})
    const outcome = await session.callTool(bash('ls'), () => result)
    expect(outcome.deny ?? outcome.result).toMatch(/withheld/)
  })

  test('defer a call', async () => {
    const { session } = await start(hooksOn('PreToolUse', decides('defer')))
    expect(await session.callTool(bash('ls'), () => 'ran')).toEqual({ defer: true })
  })

  test('deny a call that nests too deeply to be checked', async () => {
    const { session, problems } = await start(hooksOn('PreToolUse', 'true'))
    const input = Array.from({ length: 1200 }).reduce(inner => ({ inner }), {})
    const run = vi.fn()
    expect((await session.callTool({ tool: 'Query', input }, run)).deny).toMatch(/1,?000/)
    expect(run).not.toHaveBeenCalled()
    expect(problems).toMatchObject([{ code: 'event-too-large' }])
  })

  test('are ended by an abort, and the tool never runs', async () => {
    const { session, cwd } = await start(hooksOn('PreToolUse', 'touch started; sleep 30'))
    const controller = new AbortController()
    const run = vi.fn()
    const call = session.callTool({ ...bash('ls'), signal: controller.signal }, run)
    await expect.poll(() => existsSync(join(cwd, 'started'))).toBe(true)
    controller.abort(new Error('Interrupted.'))
    await expect(call).rejects.toThrow('Interrupted.')
    expect(run).not.toHaveBeenCalled()
  })

  test('that are cut off by the end of the session let no call through', async () => {
    const { session, cwd } = await start(hooksOn('PreToolUse', 'touch started; sleep 30'))
    const run = vi.fn()
    const call = session.callTool(bash('ls'), run).catch(error => ({ deny: error.message }))
    await expect.poll(() => existsSync(join(cwd, 'started'))).toBe(true)
    await session.end()
    expect(await call).toHaveProperty('deny')
    expect(run).not.toHaveBeenCalled()
  })

  test("let the tool hear the caller's abort", async () => {
    const { session } = await start({})
    const controller = new AbortController()
    const aborted = vi.fn()
    const call = session.callTool(
      { ...bash('sleep 9'), signal: controller.signal },
      (_input, { signal }) =>
        new Promise((_resolve, reject) => {
          signal.addEventListener('abort', () => reject(aborted()))
          controller.abort(new Error('Interrupted.'))
        }),
    )
    await expect(call).rejects.toThrow('Interrupted.')
    await expect.poll(() => aborted).toHaveBeenCalled()
  })
})

test('failClosed turns the failure of either kind of hook into a denial, for the plugins that it names', async () => {
  const mod = makePlugin('mod', {
    register: on => {
      on('tool.call', { tool: 'Mod' }, () => {
        throw new Error('Broken.')
      })
    },
  })
  const classic = makePlugin('classic', {
    hooks: { PreToolUse: [{ matcher: 'Classic', ...commands('exit 1')[0] }] },
  })
  async function denied(failClosed) {
    const { session } = await startSession({ plugins: [mod, classic], failClosed })
    const outcomes = ['Mod', 'Classic'].map(tool => session.callTool({ tool, input: {} }, () => 'ran'))
    return (await Promise.all(outcomes)).map(outcome => 'deny' in outcome)
  }
  expect(await denied(false)).toEqual([false, false])
  expect(await denied(true)).toEqual([true, true])
  expect(await denied(['classic'])).toEqual([false, true])
})

test('one record tells the whole call, outermost first', async () => {
  const mod = makePlugin('mod', {
    register: on => {
      on('tool.run', (_$, e, next) => next(e))
      on('tool.call', { tool: 'Write' }, () => ({ deny: 'No.' }))
      on('tool.call', (_$, e, next) => next(e))
    },
  })
  const settings = { hooks: { PostToolUse: commands('true'), PreToolUse: commands('exit 1') } }
  const { session, records } = await startSession({ plugins: [mod], settings })
  records.length = 0
  const outcome = await session.callTool(bash('ls'), () => 'ok')
  expect(records).toMatchObject([
    { sessionId: session.id, event: 'tool.call', input: { command: 'ls' }, outcome },
  ])
  expect(records[0].steps.map(step => `${step.event.replace('classic.', '')} ${step.outcome}`)).toEqual([
    'tool.call unmatched',
    'tool.call passed',
    'PreToolUse crashed',
    'tool.run passed',
    'PostToolUse passed',
  ])
  expect(records[0].problems).toHaveLength(1)
})

test('the record explains the handlers that a mod kept from running', async () => {
  const mod = makePlugin('mod', {
    register: on => {
      on('tool.call', () => ({ deny: 'No.' }))
    },
  })
  const { session, records } = await startSession({ plugins: [mod], settings: hooksOn('PreToolUse', 'true') })
  await session.callTool(bash('ls'), () => 'ran')
  expect(records.at(-1).steps).toMatchObject([
    { outcome: 'refused' },
    { kind: 'classic', outcome: 'skipped' },
  ])
})

test('a call without a name or an object of arguments is refused as a mistake', async () => {
  const { session } = await startSession()
  await expect(session.callTool({ tool: 'Bash', input: 'ls' }, () => 'ran')).rejects.toThrow(TypeError)
  await expect(session.callTool({ name: 'Bash', input: {} }, () => 'ran')).rejects.toThrow(TypeError)
})

describe('beginTool', () => {
  const wrapper = () =>
    makePlugin('wrapper', {
      register: on => {
        on('tool.call', { command: 'bad' }, () => ({ deny: 'No.' }))
        on('tool.call', { command: 'twice' }, async (_$, e, next) => {
          await next(e)
          return next(e)
        })
        on('tool.call', async (_$, e, next) => {
          const outcome = await next({ ...e, command: `nice ${e.command}` })
          return outcome.isError ? outcome : { result: `[${outcome.result}]` }
        })
      },
    })

  test('holds the chain between the two halves', async () => {
    const { session } = await startSession({ plugins: [wrapper()] })
    const [first, second] = await Promise.all([session.beginTool(bash('a')), session.beginTool(bash('b'))])
    expect(first).toMatchObject({ input: { command: 'nice a' }, ask: undefined })
    expect(await second.fail(new Error('Broke.'))).toMatchObject({ isError: true, result: 'Broke.' })
    expect(await first.finish('done')).toEqual({ result: '[done]', context: [] })
    expect(await first.cancel()).toEqual({ result: '[done]', context: [] })
  })

  test('gives an outcome at once when the tool must not run', async () => {
    const { session } = await startSession({ plugins: [wrapper()] })
    expect(await session.beginTool(bash('bad'))).toEqual({ deny: 'No.' })
  })

  test('runs the tool only once', async () => {
    const { session } = await startSession({ plugins: [wrapper()] })
    expect(await (await session.beginTool(bash('twice'))).finish('done')).toHaveProperty('deny')
  })

  test('leaves a question to the caller, and a cancelled call raises no PostToolUse', async () => {
    const hooks = { PreToolUse: commands(decides('ask', 'Sure?')), PostToolUse: commands('touch after') }
    const { session, cwd } = await startSession({ settings: { hooks } })
    const held = await session.beginTool(bash('ls'))
    expect(held.ask).toBe('Sure?')
    expect(await held.cancel('They said no.')).toEqual({ deny: 'They said no.' })
    expect(existsSync(join(cwd, 'after'))).toBe(false)
  })

  test('rejects what is still held when the session ends', async () => {
    const { session } = await startSession()
    const held = await session.beginTool(bash('ls'))
    await session.end()
    await expect(held.finish('late')).rejects.toThrow('ended')
  })
})
