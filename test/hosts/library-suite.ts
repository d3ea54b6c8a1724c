// What both agent libraries must do beyond the suite that every host shares.
import { execFile, execSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { describe, expect, test, vi } from 'vitest'
import { startEngine } from '../support/engine.ts'
import { commands, makeFolder, makePlugin, prints } from '../support/project.ts'
import { exampleOn, makeProject } from './examples.ts'
import { startScriptedModel } from './scripted-model.ts'
import { describeHost, heardIn } from './suite.ts'

export const shell = command => ({ tool: 'shell', input: { cmd: command } })
export const says = (hookEventName, additionalContext) =>
  commands(prints({ hookSpecificOutput: { hookEventName, additionalContext } }))
export const asks = on => {
  let seen = 0
  on('tool.call', (_$, e, next) => next({ ...e, command: `${e.command} seen-${++seen}` }))
  on('tool.check', () => ({ decision: 'ask', reason: 'Are you sure?' }))
}

/**
 * Hooks an agent whose one tool is `shell`. `hook(engine, { url, execute, ...agent }, options)` makes the library's own.
 * `again()` hooks it anew, as another process would.
 */
export function starter(hook) {
  return async ({ plugin, plugins, steps, cwd = makeFolder(), options, ...agent }) => {
    const started = await startEngine({ plugins: plugins ?? [makePlugin('guard', plugin)] })
    const { url, requests } = await startScriptedModel(steps)
    const execute = ({ cmd }) => execSync(cmd, { cwd, encoding: 'utf8', stdio: 'pipe' })
    const toolTable = { shell: { tool: 'Bash', arguments: { cmd: 'command' } } }
    const env = { PATH: process.env.PATH }
    const again = () => hook(started.engine, { url, execute, ...agent }, { cwd, env, toolTable, ...options })
    const sent = index => JSON.stringify(requests.at(index))
    return {
      ...started,
      hooked: await again(),
      again,
      url,
      requests,
      sent,
      made: name => existsSync(join(cwd, name)),
    }
  }
}

/**
 * `send(hooked, input, signal)` takes a turn and resolves to `{ text, pending }`, the last being the count of
 * questions. `answer(hooked, reply, isApproved)` settles them, through stored text as a server would.
 * `reply(text)` is an assistant's message in a history.
 */
export function describeLibrary(name, { start, send, answer, reply }) {
  describeHost(name, {
    async run({ plugins, cwd, commands: all }) {
      const { hooked, requests } = await start({
        plugins,
        cwd,
        steps: all.map(shell),
        options: { approvals: 'host' },
      })
      await send(hooked, 'Go.')
      return heardIn(requests)
    },
  })

  describe(`approvals in ${name}`, () => {
    const waiting = async () => {
      const agent = await start({ plugin: { register: asks }, steps: [shell('touch marker')] })
      const reply = await send(agent.hooked, 'Go.')
      expect(reply.pending).toBe(1)
      expect(agent.made('marker')).toBe(false)
      return { ...agent, reply }
    }

    test('an approved call runs, and its hooks run once', async () => {
      const { hooked, reply, made } = await waiting()
      expect((await answer(hooked, reply, true)).text).toBe('Done.')
      expect(['marker', 'seen-1', 'seen-2'].map(made)).toEqual([true, true, false])
    })

    test('a call that is turned down does not run, and is on record', async () => {
      const { hooked, reply, made, records } = await waiting()
      expect((await answer(hooked, reply, false)).text).toBe('Done.')
      expect(made('marker')).toBe(false)
      expect(records.find(({ event }) => event === 'tool.call').outcome.deny).toContain('not approved')
    })

    test('another session can take the answer, and its hooks judge the call', async () => {
      const { again, reply, made } = await waiting()
      await answer(await again(), reply, true)
      expect(['marker', 'seen-1'].map(made)).toEqual([true, true])
    })

    test("the tool's own need for approval holds, and approval lifts no denial", async () => {
      const register = on => on('tool.call', () => ({ deny: 'Never.' }))
      const { hooked, made, sent } = await start({
        plugin: { register },
        steps: [shell('touch marker')],
        needsApproval: true,
      })
      const reply = await send(hooked, 'Go.')
      expect(reply.pending).toBe(1)
      await answer(hooked, reply, true)
      expect(made('marker')).toBe(false)
      expect(sent(1)).toContain('Never.')
    })

    test('host.ask can answer in place of the SDK', async () => {
      const options = { approvals: 'host', host: { ask: ({ text }) => text === 'Are you sure?' } }
      const { hooked, made } = await start({
        plugin: { register: asks },
        steps: [shell('touch marker')],
        options,
      })
      expect(await send(hooked, 'Go.')).toMatchObject({ text: 'Done.', pending: 0 })
      expect(made('marker')).toBe(true)
    })
  })

  describe(`tools in ${name}`, () => {
    test('parallel calls run together, and each has its own verdict', async () => {
      const register = on => on('tool.call', { command: 'b' }, () => ({ deny: 'Not b.' }))
      const running = []
      const execute = async ({ cmd }) => {
        running.push(cmd)
        await vi.waitUntil(() => running.length === 2)
        return `ran-${cmd}`
      }
      const { hooked, sent } = await start({
        plugin: { register },
        steps: [['a', 'b', 'c'].map(shell)],
        execute,
      })
      await send(hooked, 'Go.')
      expect(sent(1)).toMatch(/ran-a.*Not b\..*ran-c/)
    })

    test('a hook can run the tool twice', async () => {
      const register = on =>
        on('tool.call', async (_$, e, next) => (await next(e)) && next({ ...e, command: 'touch second' }))
      const { hooked, made } = await start({ plugin: { register }, steps: [shell('touch first')] })
      await send(hooked, 'Go.')
      expect(['first', 'second'].map(made)).toEqual([true, true])
    })

    test('a rewrite that the tool cannot carry out is refused', async () => {
      const register = on => on('tool.call', (_$, e, next) => next({ ...e, timeout: 5 }))
      const toolTable = { shell: { tool: 'Bash', arguments: { cmd: 'command' }, lacks: ['timeout'] } }
      const { hooked, made, sent } = await start({
        plugin: { register },
        steps: [shell('touch marker')],
        options: { toolTable },
      })
      await send(hooked, 'Go.')
      expect(made('marker')).toBe(false)
      expect(sent(1)).toContain('cannot carry out')
    })

    test('a call in several parts runs only if every part may', async () => {
      const register = on => on('tool.call', { file_path: /secret/ }, () => ({ deny: 'Not that one.' }))
      const split = ({ cmd }) =>
        cmd
          .split(' ')
          .slice(1)
          .map(file_path => ({ tool: 'Write', input: { file_path } }))
      const options = { toolTable: { shell: { tools: ['Write'], split } } }
      const { hooked, made, sent } = await start({
        plugin: { register },
        steps: [shell('touch a secret'), shell('touch b c')],
        options,
      })
      await send(hooked, 'Go.')
      expect(['a', 'secret', 'b', 'c'].map(made)).toEqual([false, false, true, true])
      expect(sent(1)).toContain('Not that one.')
    })

    test('an abort reaches the tool, and interrupts the turn', async () => {
      const abort = new AbortController()
      let signal = null
      const execute = (_input, given) => {
        signal = given
        abort.abort()
        return new Promise(() => {})
      }
      const plugin = {
        register: on => on('tool.call', (_$, e, next) => next(e)),
        hooks: { Interrupt: commands('touch interrupted') },
      }
      const { hooked, made } = await start({ plugin, steps: [shell('wait')], execute })
      await expect(send(hooked, 'Go.', abort.signal)).rejects.toThrow()
      await vi.waitUntil(() => signal.aborted && made('interrupted'), 5000)
    })

    test('a hook can end the turn', async () => {
      const hooks = { PostToolUse: commands(prints({ continue: false, stopReason: 'Enough.' })) }
      const { hooked, made, requests } = await start({
        plugin: { hooks },
        steps: [shell('touch first'), shell('touch second')],
      })
      await send(hooked, 'Go.').catch(error => expect(error.name).toBe('StoppedByHookError'))
      expect([made('first'), requests.length, hooked.stop]).toEqual([true, 1, 'Enough.'])
    })

    test("a mod's tool is offered and served", async () => {
      const register = on => {
        on('session.start', async ($, e, next) => {
          await $.tool.register({ name: 'lucky', description: 'A number.', inputSchema: { type: 'object' } })
          return next(e)
        })
        on('tool.call', { tool: 'mcp__my-mod__lucky' }, () => ({ result: 'It is 4711.' }))
      }
      const { hooked, sent } = await start({
        plugins: [makePlugin('my-mod', { register })],
        steps: [{ tool: 'mcp__my-mod__lucky', input: {} }],
      })
      await send(hooked, 'Go.')
      expect(sent(0)).toContain('A number.')
      expect(sent(1)).toContain('It is 4711.')
    })
  })

  describe(`turns in ${name}`, () => {
    test('a prompt is rewritten, also when the history repeats it, and gains context', async () => {
      const register = on =>
        on('prompt.submit', (_$, e, next) => next({ ...e, text: e.text.replace('hunter2', 'xxx') }))
      const hooks = {
        SessionStart: says('SessionStart', 'From the start.'),
        UserPromptSubmit: says('UserPromptSubmit', 'Beside it.'),
      }
      const { hooked, sent } = await start({ plugin: { register, hooks }, steps: [] })
      await send(hooked, 'Use hunter2.')
      await send(
        hooked,
        ['Use hunter2.', 'Again.'].map(content => ({ role: 'user', content })),
      )
      for (const request of [sent(0), sent(1)]) {
        expect(request).toMatch(/From the start.*Use xxx.*Beside it/)
        expect(request).not.toContain('hunter2')
      }
    })

    test.each([
      [undefined, /"Pin xxx\.".*"Plain\.".*Now\. Be brief/, /hunter2|secret/],
      ['trust', /Pin hunter2.*A secret/, /xxx/],
    ])('with history: %s, a new session gets earlier prompts', async (history, sentOn, keptOut) => {
      const register = on =>
        on('prompt.submit', (_$, e, next) =>
          next({ ...e, text: e.text.includes('hunter2') ? 'Pin xxx.' : `${e.text} Be brief.` }),
        )
      const hooks = { UserPromptSubmit: commands('! grep -q "A secret" || exit 2') }
      const { hooked, sent } = await start({ plugin: { register, hooks }, steps: [], options: { history } })
      const [pin, secret, plain, now] = ['Pin hunter2.', 'A secret.', 'Plain.', 'Now.'].map(content => ({
        role: 'user',
        content,
      }))
      await send(hooked, [pin, secret, plain, reply('Noted.'), now])
      expect(sent(0)).toMatch(sentOn)
      expect(sent(0)).not.toMatch(keptOut)
    })

    test('a dropped prompt never reaches the model', async () => {
      const register = on => on('prompt.submit', { text: /secret/ }, () => ({ drop: 'Not that.' }))
      const { hooked, requests, sent } = await start({ plugin: { register }, steps: [] })
      await expect(send(hooked, 'A secret.')).rejects.toMatchObject({
        name: 'StoppedByHookError',
        message: 'Not that.',
      })
      const prefilled = [
        { role: 'user', content: 'One secret.' },
        { role: 'assistant', content: 'Sure:' },
      ]
      await expect(send(hooked, prefilled)).rejects.toThrow('Not that.')
      expect(requests).toEqual([])
      await send(
        hooked,
        ['A secret.', 'Never mind.'].map(content => ({ role: 'user', content })),
      )
      expect(sent(0)).not.toContain('secret')
    })

    test('a Stop hook sends the model back', async () => {
      const hooks = { Stop: commands('test -e marker || { echo "Make the marker." >&2; exit 2; }') }
      const register = on => on('turn.complete', (_$, e, next) => next(e))
      const { hooked, sent, records } = await start({
        plugin: { hooks, register },
        steps: ['Finished.', shell('touch marker')],
      })
      expect((await send(hooked, 'Go.')).text).toBe('Done.')
      expect(sent(1)).toMatch(/Go\..*Finished\..*Make the marker\./)
      expect(
        records.filter(({ event }) => event === 'turn.complete').map(({ input }) => input.answer),
      ).toEqual(['Done.'])
    })

    test("the agent's model is behind $.model", async () => {
      const register = on =>
        on('tool.call', async $ => ({
          deny: `It said ${(await $.model.complete({ model: 'haiku', prompt: 'Well?' })).text}`,
        }))
      const { hooked, sent } = await start({ plugin: { register }, steps: [shell('true')] })
      await send(hooked, 'Go.')
      expect(sent(1)).toContain('It said Done.')
    })

    test("the agent's model is behind an agent handler, tool calls and all", async () => {
      const hooks = { PreToolUse: commands({ type: 'agent', prompt: 'Is it safe?' }) }
      const cwd = makeFolder({ 'notes.txt': 'A telling line.' })
      const verdict = ({ tools }) => ({
        tool: tools.at(-1).function.name,
        input: { ok: false, reason: 'Unsafe.' },
      })
      const steps = [
        shell('touch marker'),
        { tool: 'Read', input: { file_path: join(cwd, 'notes.txt') } },
        verdict,
      ]
      const { hooked, sent, made } = await start({ plugin: { hooks }, cwd, steps })
      await send(hooked, 'Go.').catch(error => expect(error.name).toBe('StoppedByHookError'))
      expect(sent(2)).toContain('A telling line.')
      expect(made('marker')).toBe(false)
    })
  })
}

/** Runs a page's example against a model that tries `rm -rf`. `envFor` points the example at that model. */
export function testExample(page, envFor) {
  test(`the example in ${page} refuses the command`, async () => {
    const cwd = makeProject({ 'agent.mjs': exampleOn(page), 'build/kept': '' })
    const { url, requests } = await startScriptedModel([
      { tool: 'shell', input: { command: 'rm -rf build' } },
    ])
    const env = { PATH: process.env.PATH, HOME: makeFolder(), ...envFor(url) }
    const { stdout } = await promisify(execFile)(process.execPath, ['agent.mjs'], { cwd, env })
    expect(stdout).toBe('Done.\n')
    expect(existsSync(join(cwd, 'build/kept'))).toBe(true)
    expect(heardIn(requests)[0]).toContain('No rm -rf here.')
  })
}
