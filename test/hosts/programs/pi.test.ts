import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { fileURLToPath } from 'node:url'
import { expect, onTestFinished, test, vi } from 'vitest'
import { hookchain } from '../../support/cli.ts'
import { commands, makeFolder, makePlugin, prints } from '../../support/project.ts'
import { KEYS, Terminal } from '../../support/terminal.js'
import { exampleOn, makeProject } from '../examples.ts'
import { startScriptedModel } from '../scripted-model.ts'
import { describeHost, heardIn } from '../suite.ts'
import { environment, runProgram } from './program.ts'

const bash = command => ({ tool: 'bash', input: { command } })
const says = (hookEventName, additionalContext) =>
  commands(prints({ hookSpecificOutput: { hookEventName, additionalContext } }))

async function setUp({
  plugin,
  plugins = [makePlugin('guard', plugin)],
  steps = [],
  cwd = makeFolder(),
  extension,
}) {
  const { url, requests } = await startScriptedModel(steps)
  const local = { baseUrl: `${url}/v1`, api: 'openai-completions', apiKey: 'x', models: [{ id: 'stand-in' }] }
  const home = makeProject({
    '.pi/agent/models.json': { providers: { local } },
    '.pi/agent/settings.json': { compaction: { keepRecentTokens: 1 } },
    '.pi/agent/extensions/hookchain.js':
      extension ?? exampleOn('hosts/pi.md').replace("['./guards']", JSON.stringify(plugins)),
  })
  return {
    home,
    requests,
    args: ['--provider', 'local', '--model', 'stand-in'],
    place: { cwd, home, env: { PI_OFFLINE: '1' } },
    made: name => existsSync(join(cwd, name)),
    sent: index => JSON.stringify(requests.at(index)),
  }
}

/** One prompt with `-p`, where there is nobody to ask. */
async function print(scene, prompt = 'Go.') {
  const pi = await setUp(scene)
  return { ...pi, ...(await runProgram('pi', [...pi.args, '-p', prompt], pi.place)) }
}

/** pi in RPC mode, where dialogs and notices are lines of JSON. `answer` settles each dialog. */
async function converse(scene, answer = () => ({ cancelled: true })) {
  const pi = await setUp(scene)
  const { cwd, home, env } = pi.place
  const child = spawn('pi', [...pi.args, '--mode', 'rpc'], { cwd, env: environment(home, env) })
  const exited = once(child, 'exit')
  onTestFinished(() => (child.kill() ? exited : undefined))
  const write = message => child.stdin.write(`${JSON.stringify(message)}\n`)
  const events = []
  createInterface(child.stdout).on('line', line => {
    const event = JSON.parse(line)
    events.push(event)
    if (['confirm', 'select', 'input'].includes(event.method))
      write({ type: 'extension_ui_response', id: event.id, ...answer(event) })
  })
  async function send(message, until = 'agent_settled') {
    const from = events.length
    write(message)
    await vi.waitUntil(() => events.slice(from).some(({ type }) => type === until), 60_000)
  }
  const shown = method => events.filter(event => event.method === method)
  return { ...pi, send, shown }
}

describeHost('pi', {
  async run({ plugins, cwd, commands: all }) {
    return heardIn((await print({ plugins, cwd, steps: all.map(bash) })).requests)
  },
})

test('the example in hosts/pi.md refuses the command, and the log has it', async () => {
  const cwd = makeProject({ 'build/kept': '' })
  const { made, sent, home } = await print({
    cwd,
    plugins: [],
    extension: exampleOn('hosts/pi.md'),
    steps: [bash('rm -rf build')],
  })
  expect(made('build/kept')).toBe(true)
  expect(sent(1)).toContain('No rm -rf here.')
  expect((await hookchain(['log'], { env: { HOME: home } })).stdout).toMatch(/pi {2}refused/)
})

test('a whole turn raises the lifecycle in order', async () => {
  const events = [
    'SessionStart',
    'UserPromptSubmit',
    'PreToolUse',
    'PostToolUseFailure',
    'PostToolBatch',
    'Stop',
    'SessionEnd',
  ]
  const hooks = Object.fromEntries(events.map(event => [event, commands(`echo ${event} >> events`)]))
  const { place, stdout } = await print({ plugin: { hooks }, steps: [bash('exit 1')] })
  expect(readFileSync(join(place.cwd, 'events'), 'utf8').trim().split('\n')).toEqual(events)
  expect(stdout).toBe('Done.\n')
})

test('hooks rewrite the prompt, add context, use the model and send it back', async () => {
  const register = on =>
    on('prompt.submit', async ($, e, next) =>
      next({ ...e, text: `It said ${(await $.model.complete({ model: 'haiku', prompt: 'Well?' })).text}` }),
    )
  const hooks = {
    SessionStart: says('SessionStart', 'From the start.'),
    UserPromptSubmit: says('UserPromptSubmit', 'Beside it.'),
    PostToolBatch: says('PostToolBatch', 'All in.'),
    Stop: commands('test -e marker || { echo "Make the marker." >&2; exit 2; }'),
  }
  const { sent, made } = await print(
    { plugin: { register, hooks }, steps: ['Finished.', bash('touch marker')] },
    'hunter2',
  )
  for (const text of ['It said Done.', 'From the start.', 'Beside it.']) expect(sent(0)).toContain(text)
  expect(sent(0)).not.toContain('hunter2')
  expect(sent(1)).toContain('Make the marker.')
  expect(sent(2)).toContain('All in.')
  expect(made('marker')).toBe(true)
})

test("an agent handler runs on pi's model", async () => {
  const cwd = makeFolder({ 'notes.txt': 'A telling line.' })
  const verdict = ({ tools }) => ({
    tool: tools.at(-1).function.name,
    input: { ok: false, reason: 'Unsafe.' },
  })
  const steps = [
    bash('touch marker'),
    { tool: 'Read', input: { file_path: join(cwd, 'notes.txt') } },
    verdict,
  ]
  const { sent, made } = await print({
    plugin: { hooks: { PreToolUse: commands({ type: 'agent', prompt: 'Safe?' }) } },
    cwd,
    steps,
  })
  expect(sent(2)).toContain('A telling line.')
  expect(made('marker')).toBe(false)
})

test('a guard on Write and Edit sees absolute paths', async () => {
  const register = on =>
    on('tool.call', { tool: /Write|Edit/, file_path: /^\/.*\.env$/ }, () => ({ deny: 'Not that file.' }))
  const cwd = makeFolder({ '.env': 'A=1' })
  const calls = [
    { tool: 'write', input: { path: '.env', content: '' } },
    { tool: 'edit', input: { path: '.env', edits: [{ oldText: 'A', newText: 'B' }] } },
    { tool: 'write', input: { path: 'other', content: '' } },
  ]
  const { made } = await print({ plugin: { register }, cwd, steps: [calls] })
  expect([readFileSync(join(cwd, '.env'), 'utf8'), made('other')]).toEqual(['A=1', true])
})

test('a hook can end the turn', async () => {
  const hooks = { PostToolUse: commands(prints({ continue: false, stopReason: 'Enough.' })) }
  const { requests, stderr } = await print({ plugin: { hooks }, steps: [bash('true'), bash('true')] })
  expect(requests).toHaveLength(1)
  expect(stderr).toContain('Enough.')
})

test.each([
  [
    'a hook drops it',
    () => ({ plugin: { register: on => on('prompt.submit', () => ({ drop: 'Not that.' })) } }),
    'Not that.',
  ],
  ['the hooks cannot load', () => ({ plugin: { register: 'export const register = (' } }), 'could not load'],
])('no prompt is sent when %s', async (_when, scene, reason) => {
  const { requests, stderr } = await print(scene())
  expect(requests).toEqual([])
  expect(stderr).toContain(reason)
})

test('an ask is a dialog', async () => {
  const register = on => on('tool.check', () => ({ decision: 'ask', reason: 'Are you sure?' }))
  const scene = { plugin: { register }, steps: [bash('touch wanted'), bash('touch other')] }
  const { send, made, shown } = await converse(scene, ({ message }) => ({
    confirmed: message.includes('wanted'),
  }))
  await send({ type: 'prompt', message: 'Go.' })
  expect(shown('confirm').map(({ title }) => title)).toEqual(['Are you sure?', 'Are you sure?'])
  expect(['wanted', 'other'].map(made)).toEqual([true, false])
})

test("a mod's command asks, shows notices and starts a turn, in which its tool is served", async () => {
  const register = on => {
    on('session.start', async ($, e, next) => {
      await $.command.register({ name: 'greet', description: 'Greets.' })
      await $.tool.register({ name: 'lucky', description: 'A number.', inputSchema: { type: 'object' } })
      return next(e)
    })
    on('command.run', { command: 'greet' }, async ($, e) => {
      await $.ui.status('Busy\u001b[2J')
      const answer = await $.ui.ask('Which?', ['red', 'blue'])
      await $.prompt.submit({ text: 'From the mod.' })
      return { text: `Hello ${e.args} in ${JSON.stringify(answer)}` }
    })
    on('tool.call', { tool: 'mcp__guard__lucky' }, () => ({ result: 'It is 4711.' }))
  }
  const scene = { plugin: { register }, steps: [{ tool: 'mcp__guard__lucky', input: {} }] }
  const { send, shown, sent } = await converse(scene, () => ({ value: 'blue' }))
  await send({ type: 'prompt', message: '/greet you' })
  expect(shown('setStatus').at(-1).statusText).toBe('Busy')
  expect(shown('notify').at(-1).message).toMatch(/Hello you in .*blue/)
  expect(sent(0)).toContain('From the mod.')
  expect(sent(1)).toContain('It is 4711.')
})

test('hooks can skip a compaction, and add context after one', async () => {
  const hooks = {
    PreCompact: commands('test -e tried || { touch tried; echo "Not yet." >&2; exit 2; }'),
    SessionStart: [{ matcher: 'compact', ...says('SessionStart', 'Remember this.')[0] }],
    PostCompact: commands('touch compacted'),
  }
  const { send, shown, made, sent } = await converse({ plugin: { hooks } })
  for (const message of ['One.', 'Two.']) await send({ type: 'prompt', message })
  await send({ type: 'compact' }, 'response')
  expect([shown('notify').at(-1).message, made('compacted')]).toEqual([
    expect.stringContaining('Not yet.'),
    false,
  ])
  await send({ type: 'compact' }, 'response')
  await send({ type: 'prompt', message: 'Three.' })
  expect(made('compacted')).toBe(true)
  expect(sent(-1)).toContain('Remember this.')
})

test('a new session ends the old one, and its mods start afresh', async () => {
  const register = on => {
    let prompts = 0
    on('prompt.submit', (_$, e, next) => next({ ...e, text: `Prompt ${++prompts}.` }))
  }
  const { send, sent, made } = await converse({
    plugin: { register, hooks: { SessionEnd: commands('touch ended') } },
  })
  await send({ type: 'prompt', message: 'One.' })
  await send({ type: 'new_session' }, 'response')
  await send({ type: 'prompt', message: 'Two.' })
  expect(sent(1)).toContain('Prompt 1.')
  expect(made('ended')).toBe(true)
})

test('the band and a pane show above the editor, and /pane works their controls', async () => {
  const plugins = [fileURLToPath(new URL('../../../examples/call-log', import.meta.url))]
  const { args, place } = await setUp({ plugins, steps: [bash('git push --force')] })
  const terminal = new Terminal(['pi', ...args], {
    rows: 60,
    cwd: place.cwd,
    env: environment(place.home, place.env),
  })
  onTestFinished(() => terminal.close())
  async function enter(line) {
    terminal.type(line)
    await terminal.sees(new RegExp(`^ ?${line} *$`, 'm'))
    terminal.type(KEYS.enter)
  }

  await terminal.sees('0 calls · 0 refused · 1 rule')
  await enter('Go.')
  await terminal.sees('1 call · 1 refused')
  await enter('/calls')
  await terminal.sees(/Tool calls.*✗ Bash git push --force.*push --force +\[ Allow \]/s)
  terminal.resize(60, 60)
  await terminal.sees(/^push --force {39}\[ Allow \]/m)
  await enter('/pane')
  await terminal.sees('1. Press Allow')
  terminal.type(KEYS.enter)
  await terminal.sees('0 rules')
  await enter('/pane')
  await terminal.sees('4. Close Tool calls')
  terminal.type(KEYS.down, KEYS.down, KEYS.down, KEYS.enter)
  await terminal.loses('Blocked')
})
