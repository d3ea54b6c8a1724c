import { execFile } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { promisify } from 'node:util'
import { createEngine, LoadError } from 'hookchain'
import { describe, expect, test } from 'vitest'
import { startEngine, startSession } from '../support/engine.ts'
import { commands, makeFolder, makePlugin, writeFiles } from '../support/project.ts'
import { bash, decides, hooksOn } from './support.ts'

const answering = text => `export const register = on => {
  on('session.start', async ($, e, next) => (await $.command.register({ name: '${text}', description: 'Tests.' }), next(e)))
  on('tool.call', async ($, e, next) => (await next(e), { result: '${text}' }))
}`

/** Runs `body` in a process of its own, which must exit by itself. */
function runScript(body, env = {}) {
  const script = `import { createEngine } from 'hookchain'\n${body}`
  const options = { env: { PATH: process.env.PATH, HOME: makeFolder(), ...env }, timeout: 30_000 }
  return promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], options)
}

describe('createEngine', () => {
  test('lists every plugin that cannot load, whether it fails to compile or to register', async () => {
    const plugins = [
      makePlugin('syntax', { register: 'export const register = (' }),
      makePlugin('throws', {
        register: () => {
          throw new Error('Broken.')
        },
      }),
      makePlugin('matcher', {
        register: on => {
          on('tool.call', { command: /x/g }, () => ({ deny: 'No.' }))
        },
      }),
    ]
    const error = await createEngine({ plugins }).catch(thrown => thrown)
    expect(error).toBeInstanceOf(LoadError)
    expect(error.problems.map(({ plugin }) => plugin).toSorted()).toEqual(['matcher', 'syntax', 'throws'])
  })

  test.each([
    [{ plugin: ['./guards'] }, 'Did you mean "plugins"?'],
    [{ plugins: './guards' }, '`plugins` must be an array'],
    [{ host: { checkPermissions() {} } }, 'Did you mean "checkPermission"?'],
    [{ host: { answers: { 'fs.writ': false } } }, 'Did you mean "fs.write"?'],
    [{ host: { answers: { 'fs.write': null } } }, 'fs.write'],
    [{ failClosed: ['gaurd'] }, 'no such plugin'],
  ])('refuses %o', async (options, message) => {
    await expect(createEngine(options)).rejects.toThrow(message)
  })

  test('reports a discovered plugin that cannot load, and loads the rest', async () => {
    const home = makeFolder({
      '.claude/skills/broken/.claude-plugin/plugin.json': { name: 'broken' },
      '.claude/skills/broken/hooks/hooks.json': { modules: ['./register.js'] },
      '.claude/skills/broken/hooks/register.js': `export const register = () => { throw new Error('Broken.') }`,
      '.claude/settings.json': hooksOn('PreToolUse', decides('deny', 'No.')),
    })
    const { stdout, stderr } = await runScript(
      `const engine = await createEngine({ discover: true, projectDir: process.env.HOME })
      const session = await engine.startSession({ cwd: process.env.HOME })
      console.log((await session.callTool({ tool: 'Bash', input: {} })).deny)
      await engine.close()`,
      { HOME: home },
    )
    expect(stdout).toBe('No.\n')
    expect(stderr).toMatch(/^hookchain: error: .*broken.*Broken\./)
  })
})

test('a session refuses a folder that does not exist, and a closed engine starts none', async () => {
  const { engine } = await startEngine()
  await expect(engine.startSession({ cwd: '/no/such/folder' })).rejects.toThrow('not a folder')
  await engine.close()
  await expect(engine.startSession({ cwd: makeFolder() })).rejects.toThrow('closed')
})

test('sessions share no module state', async () => {
  const counter = makePlugin('counter', {
    register: `let count = 0
    export const register = on => { on('tool.call', () => ({ result: ++count })) }`,
  })
  const { engine, session, cwd } = await startSession({ plugins: [counter] })
  const other = await engine.startSession({ cwd, env: {} })
  const counts = []
  for (const each of [session, session, other]) counts.push((await each.callTool(bash('ls'))).result)
  expect(counts).toEqual([1, 2, 1])
})

describe('reload', () => {
  test('swaps in both kinds of hook, and a call in flight finishes on the old version', async () => {
    const plugin = makePlugin('live', { register: answering('old') })
    const { engine, session } = await startSession({ plugins: [plugin] })
    const held = await session.beginTool(bash('ls'))
    writeFiles(plugin, {
      'hooks/register.js': answering('new'),
      'hooks/hooks.json': { modules: ['./register.js'], hooks: { Stop: commands('exit 2') } },
    })
    expect(await engine.reload('live')).toEqual([])
    expect(await held.finish('')).toMatchObject({ result: 'old' })
    expect(await session.callTool(bash('ls'), () => '')).toMatchObject({ result: 'new' })
    expect(await session.listCommands()).toMatchObject([{ name: 'new' }])
    expect(await session.finishTurn()).toHaveProperty('continueWith')
  })

  test('keeps the old version when the new one is broken', async () => {
    const plugin = makePlugin('live', { register: answering('old') })
    const { engine, session } = await startSession({ plugins: [plugin] })
    writeFiles(plugin, {
      'hooks/register.js': `export const register = () => { throw new Error('Broken.') }`,
    })
    expect(await engine.reload('live')).toMatchObject([{ plugin: 'live', severity: 'error' }])
    expect(await session.callTool(bash('ls'), () => '')).toMatchObject({ result: 'old' })
    expect(await session.listCommands()).toMatchObject([{ name: 'old' }])
  })
})

test('a listener that throws is reported, and changes no verdict', async () => {
  const onRecord = () => {
    throw new Error('Full.')
  }
  const { session, problems } = await startSession({ onRecord })
  expect(await session.callTool(bash('ls'), () => 'ok')).toMatchObject({ result: 'ok' })
  expect(problems.at(-1)).toMatchObject({ code: 'listener-failed' })
})

test('by default each problem is one line on stderr, and after close() nothing is left', async () => {
  const plugin = makePlugin('busy', {
    register: on => {
      on('session.start', ($, e, next) => {
        $.clock.every(50, () => {})
        return next(e)
      })
    },
    hooks: {
      PreToolUse: commands('printf "one\\ntwo" >&2; exit 1', {
        type: 'command',
        command: 'sleep 600',
        async: true,
      }),
      FileChanged: [{ matcher: '.envrc', ...commands('true')[0] }],
    },
  })
  const temporary = makeFolder()
  const { stderr } = await runScript(
    `const engine = await createEngine({ plugins: [${JSON.stringify(plugin)}] })
    const session = await engine.startSession({ cwd: process.env.HOME })
    for (const command of ['a', 'b']) await session.callTool({ tool: 'Bash', input: { command } }, () => '')
    await session.beginTool({ tool: 'Bash', input: {} })
    await engine.close()`,
    { TMPDIR: temporary },
  )
  expect(stderr.trim().split('\n')).toEqual([expect.stringMatching(/^hookchain: .*busy/)])
  expect(readdirSync(temporary)).toEqual([])
})

test('a plugin that a judge refuses is reported, and loses its classic hooks too', async () => {
  const judge = makePlugin('judge', {
    register: on => {
      on('plugin.register', (_$, e, next) =>
        e.provides.hooks.length > 0 ? { refuse: 'No commands.' } : next(e),
      )
    },
  })
  const refused = makePlugin('refused', {
    register: answering('mod'),
    hooks: { PreToolUse: commands('exit 2') },
  })
  const { session, problems, records } = await startSession({
    plugins: [{ path: judge, tier: 'prepend' }, refused],
  })
  expect(problems).toMatchObject([{ code: 'plugin-refused', plugin: 'refused' }])
  expect(await session.callTool(bash('ls'), () => 'ran')).toMatchObject({ result: 'ran' })
  expect(records.at(-1).steps).toMatchObject([{ plugin: 'refused', outcome: 'skipped' }])
})

test('close() does not wait for a start hook that hangs', async () => {
  const { engine } = await startEngine({ settings: hooksOn('SessionStart', 'touch started; sleep 600') })
  const cwd = makeFolder()
  const starting = engine.startSession({ cwd, env: { PATH: process.env.PATH } }).catch(error => error)
  await expect.poll(() => readdirSync(cwd)).toEqual(['started'])
  await engine.close()
  expect(await starting).toBeInstanceOf(Error)
})

test('a credential in what a mod throws stays off stderr', async () => {
  const register = on =>
    on('tool.call', (_$, e) => {
      throw new Error(`Cannot parse ${e.command}`)
    })
  const { stderr } = await runScript(
    `const engine = await createEngine({ plugins: [${JSON.stringify(makePlugin('parser', { register }))}] })
    const session = await engine.startSession({ cwd: process.env.HOME })
    await session.callTool({ tool: 'Bash', input: { command: 'API_TOKEN=made-up deploy' } }, () => '')
    await engine.close()`,
  )
  expect(stderr).toContain('Cannot parse API_TOKEN=[REDACTED] deploy')
})
