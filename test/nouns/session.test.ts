import { join } from 'node:path'
import { expect, test } from 'vitest'
import { drive, makeMod, startMod } from './mod.ts'

test('tells what the session knows, and rejects what it does not', async () => {
  const { $, cwd } = await startMod({ session: { id: 'one', modelName: 'big' } })
  const { id, cwd: folder, root, model, turns, surfaces } = $.session
  expect(await Promise.all([id(), folder(), root(), model(), turns(), surfaces()])).toEqual([
    'one',
    cwd,
    cwd,
    'big',
    0,
    [],
  ])
  expect(await $.session.info()).toMatchObject({
    transcriptPath: expect.stringContaining('.jsonl'),
    isHosted: false,
  })
  expect((await $.session.machine()).runtimes).toContain('node')
  expect(await $.session.version()).toMatchObject({ version: expect.stringContaining('hookchain') })
  expect(await $.session.redact('password=made-up')).toBe('password=[REDACTED]')
  await expect($.session.usage()).rejects.toThrow('session.usage')
})

test('reads the conversation, whole or in part', async () => {
  const { $, session } = await startMod()
  await session.submitPrompt('List')
  await session.callTool({ tool: 'Bash', input: { command: 'ls' }, id: 't1' }, () => 'a.txt')
  await session.finishTurn('Done')
  expect(await $.session.turns()).toBe(1)
  expect(await $.session.messages()).toMatchObject([
    { role: 'user', text: 'List', toolUses: [] },
    {
      role: 'assistant',
      toolUses: [{ tool_use_id: 't1', tool: 'Bash', input: { command: 'ls' }, text: 'a.txt' }],
    },
    { role: 'user', toolResults: [{ tool_use_id: 't1', text: 'a.txt', isError: false }] },
    { role: 'assistant', text: 'Done' },
  ])
  const [{ uuid }] = await $.session.messages({ last: 2 })
  expect(await $.session.messages({ after: uuid })).toMatchObject([{ text: 'Done' }])
  expect(await $.session.messages({ as: 'api', last: 2 })).toHaveLength(4)
  expect(await $.session.messages({ after: 'gone' })).toHaveProperty('deny')
  expect(await $.session.messages({ agentId: 'nobody' })).toHaveProperty('deny')
})

test("finds the main tree of a repository, and keeps its remote's password out", async () => {
  const { $, cwd, session } = await startMod()
  const git = line => $.process.run(`git ${line}`.split(' '))
  expect(await $.session.repo()).toBe(null)
  await git('init -q')
  expect(await $.session.repo()).toMatchObject({ root: cwd, remote: null })
  await git('remote add origin https://me:made@up@example.com/a/b.git?token=1')
  await git('-c user.name=a -c user.email=a@example.com commit --allow-empty -m a')
  await git('worktree add side')
  await session.changeCwd(join(cwd, 'side'))
  expect(await $.session.repo()).toMatchObject({ root: cwd, remote: 'https://example.com/a/b.git' })
})

test("variables reach the session's programs, and neither the host nor another session", async () => {
  const script = async ($, value) => {
    const before = await $.env.get('PROBE_COLOR')
    const { deny } = await $.env.set('PROBE_COLOR', value)
    return { before, deny, seen: (await $.process.run(['/bin/sh', '-c', 'printf %s "$PROBE_COLOR"'])).stdout }
  }
  const { run, engine, cwd } = await startMod({ script })
  expect(await run('red')).toEqual({ seen: 'red' })
  expect(process.env).not.toHaveProperty('PROBE_COLOR')
  expect(await drive(await engine.startSession({ cwd, env: {} }), 'probe').run('blue')).toEqual({
    seen: 'blue',
  })
  expect(await run('a\0b')).toMatchObject({ deny: expect.stringContaining('NUL'), seen: 'red' })
  expect(await run('x'.repeat(200_000))).toMatchObject({ deny: expect.stringContaining('128'), seen: 'red' })
  expect(await run()).toEqual({ before: 'red', seen: '' })
})

test('merges settings, or reads one source or key', async () => {
  const { $ } = await startMod({
    settings: { model: 'a', permissions: { deny: ['Read', 'Bash'] } },
    managedSettings: { model: 'b', permissions: { deny: ['Bash', 'Write'] } },
  })
  expect(await $.settings.read()).toEqual({ model: 'b', permissions: { deny: ['Read', 'Bash', 'Write'] } })
  expect(await $.settings.read({ source: 'policy' })).toEqual({
    model: 'b',
    permissions: { deny: ['Bash', 'Write'] },
  })
  expect(await $.settings.read({ source: 'user' })).toEqual({})
  expect(await $.settings.read({ key: 'model' })).toBe('b')
})

test('notices reach the host, or are reported as unseen', async () => {
  const notices = []
  const { $ } = await startMod({ host: { onNotice: notice => notices.push(notice) } })
  await $.ui.toast('Saved')
  await $.ui.status()
  expect(await $.ui.notify('Done')).toEqual({ isSent: true, channel: 'client' })
  expect(notices.map(({ kind, plugin, text }) => [kind, plugin, text])).toEqual([
    ['toast', 'probe', 'Saved'],
    ['status', 'probe', undefined],
    ['notify', 'probe', 'Done'],
  ])

  const alone = await startMod()
  expect(await alone.$.ui.notify('Done')).toEqual({ isSent: false, reason: 'no-surface' })
  expect(alone.problems).toMatchObject([{ code: 'notice-unseen', plugin: 'probe' }])
})

test('registers commands and tools under names that no other plugin holds', async () => {
  const { $, session, engine } = await startMod({ plugins: [makeMod('other')] })
  const description = 'A thing.'
  expect(await $.tool.register({ name: 'find', description })).toMatchObject({ tool: 'mcp__probe__find' })
  await $.command.register({ name: 'go', description, aliases: ['g'] })
  await $.command.register({ name: 'go', description: 'Again.', aliases: ['g'] })
  expect(await $.command.list()).toContainEqual({
    name: 'go',
    description: 'Again.',
    source: 'plugin',
    plugin: 'probe',
  })
  expect(await session.listTools()).toMatchObject([{ name: 'mcp__probe__find', description }])

  await expect($.command.register({ name: 'other', description })).rejects.toThrow('other has already')
  await expect($.command.register({ name: 'x', description, aliases: ['G'] })).rejects.toThrow('/go')
  await expect($.tool.register({ name: 'a b', description })).rejects.toThrow('letters')

  await engine.reload('probe')
  expect(await session.listTools()).toEqual([])
  expect((await session.listCommands()).map(({ name }) => name)).not.toContain('go')
})

test('dispose takes a registration back', async () => {
  const script = async $ => {
    const spec = { name: 'brief', description: 'A thing.' }
    for (const { dispose } of [await $.tool.register(spec), await $.command.register(spec)]) await dispose()
    return [...(await $.tool.list()), ...(await $.command.list())].map(({ name }) => name)
  }
  expect(await (await startMod({ script })).run()).toEqual(['probe'])
})

test('the env setting is among the variables, until a mod sets its own', async () => {
  const script = async $ => {
    const before = await $.env.get('SHADE')
    await $.env.set('SHADE', 'mod')
    return [before, (await $.process.run(['sh', '-c', 'printf %s "$SHADE $TINT"'])).stdout]
  }
  const { run } = await startMod({ script, settings: { env: { SHADE: 'a', TINT: 'b' } } })
  expect(await run()).toEqual(['a', 'mod b'])
})

test('a hook on settings.read sees the layers, unless the host withholds the settings', async () => {
  const guard = on => on('settings.read', (_$, e) => ({ value: { seen: e.layers } }))
  const options = { guard, settings: { model: 'a' } }
  const { $ } = await startMod(options)
  expect(await $.settings.read()).toEqual({ seen: [{ source: 'flag', settings: { model: 'a' } }] })
  expect(await $.settings.read({ source: 'user' })).toEqual({ seen: [] })
  const withheld = await startMod({ ...options, host: { answers: { 'settings.*': false } } })
  expect(await withheld.$.settings.read()).toEqual({ seen: [] })
})
