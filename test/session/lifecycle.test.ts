import { existsSync, readFileSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { startSession } from '../support/engine.ts'
import { commands, makeFolder, makePlugin, prints } from '../support/project.ts'
import { bash, hooksOn, output } from './support.ts'

const linesOf = (cwd, name) => readFileSync(join(cwd, name), 'utf8').trim().split('\n')
const rowsOf = (cwd, name) => linesOf(cwd, name).map(line => JSON.parse(line))
const UNHURRIED_END = { env: { CLAUDE_CODE_SESSIONEND_HOOKS_TIMEOUT_MS: '30000' } }
const blocks = reason => prints({ decision: 'block', reason })

test('a whole turn raises both kinds of hook in order', async () => {
  const events = [
    'SessionStart',
    'UserPromptSubmit',
    'PreToolUse',
    'PermissionRequest',
    'PostToolUse',
    'PostToolBatch',
    'Stop',
    'SessionEnd',
  ]
  const logging = who =>
    Object.fromEntries(events.map(event => [event, commands(`echo ${who} ${event} >> log`)]))
  const logger = makePlugin('logger', {
    register: `
    async function log($, e, next) {
      if (!/^(engine|plugin|process|ui)/.test(next.event)) await $.process.run(['sh', '-c', \`echo \${next.event} >> log\`])
      return next(e)
    }
    export function register(on) { on('*', log); on('tool.run', log) }`,
  })
  const { session, cwd } = await startSession({
    plugins: [logger],
    settings: { hooks: logging('S'), ...UNHURRIED_END },
    managedSettings: { hooks: logging('M'), prependPlugins: [] },
    host: { checkPermission: () => ({ decision: 'ask' }), ask: () => true },
  })
  await session.submitPrompt('Hello.')
  await session.callTool(bash('ls'), () => 'ok')
  await session.finishToolBatch()
  await session.finishTurn('Done.')
  await session.end()
  const full = event => [`M ${event}`, `classic.${event}`, `S ${event}`]
  expect(linesOf(cwd, 'log')).toEqual([
    ...full('SessionStart'),
    'session.start',
    'M UserPromptSubmit',
    'prompt.submit',
    'classic.UserPromptSubmit',
    'S UserPromptSubmit',
    'turn.start',
    'M PreToolUse',
    'tool.call',
    'classic.PreToolUse',
    'S PreToolUse',
    'tool.check',
    ...full('PermissionRequest'),
    'tool.run',
    'classic.PostToolUse',
    'S PostToolUse',
    'M PostToolUse',
    ...full('PostToolBatch'),
    ...full('Stop'),
    'turn.complete',
    ...full('SessionEnd'),
    'session.end',
  ])
})

describe('the start', () => {
  test('gives context, a title, a first prompt and shell exports', async () => {
    const fields = { sessionTitle: 'Triage', initialUserMessage: 'Begin.' }
    const settings = hooksOn(
      'SessionStart',
      'echo Be brief.',
      output('SessionStart', fields),
      'echo export A=1 >> "$CLAUDE_ENV_FILE"',
    )
    const { session } = await startSession({ settings })
    expect([session.context, session.title, session.initialPrompt]).toEqual([
      ['Be brief.'],
      'Triage',
      'Begin.',
    ])
    expect(await session.shellPrelude()).toContain('export A=1')
  })

  test('tells hooks the id, source and environment that the host gave', async () => {
    const settings = hooksOn('SessionStart', 'cat > start; echo "$TENANT"')
    const env = { PATH: process.env.PATH, TENANT: 'acme' }
    const { session, cwd } = await startSession({ settings }, { id: 'one', source: 'resume', env })
    expect(rowsOf(cwd, 'start')).toMatchObject([{ session_id: 'one', source: 'resume', cwd }])
    expect(session.context).toEqual(['acme'])
  })
})

describe('submitPrompt', () => {
  const editor = () =>
    makePlugin('editor', {
      register: on => {
        on('prompt.submit', { text: 'drop' }, () => ({ drop: 'No.' }))
        on('prompt.submit', { text: 'keep' }, (_$, e) => ({ text: e.text }))
        on('prompt.submit', (_$, e, next) => next({ ...e, text: `${e.text}!`, context: ['from the mod'] }))
      },
    })

  test('gives the prompt as the hooks left it, with their context', async () => {
    const settings = hooksOn('UserPromptSubmit', `grep -o 'hi!'`)
    const { session } = await startSession({ plugins: [editor()], settings })
    expect(await session.submitPrompt('hi')).toEqual({
      text: 'hi!',
      context: ['from the mod', 'hi!'],
      turnId: expect.any(String),
    })
  })

  test('drops what a mod refuses or keeps to itself', async () => {
    const { session } = await startSession({ plugins: [editor()] })
    expect(await session.submitPrompt('drop')).toEqual({ drop: 'No.' })
    expect(await session.submitPrompt({ text: 'keep' })).toHaveProperty('drop')
  })

  test.each(['settings', 'managedSettings'])(
    'drops a rewritten prompt that a hook in %s blocks',
    async source => {
      const hooks = hooksOn('UserPromptSubmit', `grep -q 'hi!' && ${blocks('Too loud.')}; true`)
      const { session } = await startSession({ plugins: [editor()], [source]: hooks })
      expect(await session.submitPrompt('hi')).toEqual({ drop: 'Too loud.' })
    },
  )
})

describe('finishTurn', () => {
  test('sends the model back eight times in a row at most, and a tool call restarts the count', async () => {
    const { session, cwd, problems } = await startSession({
      settings: hooksOn('Stop', `cat >> stops; ${blocks('More.')}`),
    })
    await session.submitPrompt('Go.')
    expect(await session.finishTurn('Done.')).toEqual({ continueWith: 'More.' })
    await session.callTool(bash('ls'), () => 'ok')
    for (let count = 0; count < 8; count++)
      expect(await session.finishTurn('Done.')).toHaveProperty('continueWith')
    expect(await session.finishTurn('Done.')).toEqual({ text: 'Done.' })
    expect(problems).toMatchObject([{ code: 'stop-cap-reached' }])
    await session.submitPrompt('Again.')
    await session.finishTurn('Done.')
    expect(rowsOf(cwd, 'stops').map(stop => stop.stop_hook_active)).toEqual([
      false,
      ...Array(9).fill(true),
      false,
    ])
  })

  test('takes its cap from the environment', async () => {
    const settings = { ...hooksOn('Stop', blocks('More.')), env: { CLAUDE_CODE_STOP_HOOK_BLOCK_CAP: '1' } }
    const { session } = await startSession({ settings })
    expect([await session.finishTurn(), await session.finishTurn()]).toEqual([
      { continueWith: 'More.' },
      { text: '' },
    ])
  })

  test('ends the turn when one hook blocks and another stops', async () => {
    const settings = hooksOn('Stop', blocks('More.'), prints({ continue: false, stopReason: 'Enough.' }))
    const { session } = await startSession({ settings })
    expect(await session.finishTurn('Done.')).toEqual({ text: 'Done.', stop: 'Enough.' })
  })

  test('raises StopFailure or Interrupt in place of Stop', async () => {
    const hooks = Object.fromEntries(
      ['Stop', 'StopFailure', 'Interrupt'].map(event => [event, commands('cat >> ends')]),
    )
    const { session, cwd } = await startSession({ settings: { hooks } })
    await session.finishTurn({ reason: 'error', error: 'rate_limit' })
    await session.finishTurn({ reason: 'aborted' })
    expect(rowsOf(cwd, 'ends')).toMatchObject([
      { hook_event_name: 'StopFailure', error: 'rate_limit' },
      { hook_event_name: 'Interrupt' },
    ])
  })
})

test('a batch lists its calls, refused ones too, and a block ends the turn', async () => {
  const hooks = {
    PreToolUse: commands(`grep -q risky && ${blocks('No.')}; true`),
    PostToolBatch: commands(`cat > batch; ${blocks('Enough.')}`),
  }
  const { session, cwd } = await startSession({ settings: { hooks } })
  await session.callTool(bash('ls'), () => ({ stdout: 'README.md', stderr: '' }))
  await session.callTool(bash('risky'), () => 'ran')
  expect(await session.finishToolBatch()).toEqual({ context: [], stop: 'Enough.' })
  expect(rowsOf(cwd, 'batch')[0].tool_calls.map(call => call.tool_response)).toEqual(['README.md', 'No.'])
})

describe('the transcript', () => {
  test('holds the conversation so far, for its owner alone, until the end', async () => {
    const copy = `path=$(sed 's/.*"transcript_path":"\\([^"]*\\)".*/\\1/'); echo "$path" > path; cp "$path" copy`
    const { session, cwd } = await startSession({ settings: hooksOn('Stop', copy) })
    await session.submitPrompt('Hello.')
    await session.callTool({ ...bash('ls'), id: 'one' }, () => 'README.md')
    await session.finishTurn('Done.')
    const rows = rowsOf(cwd, 'copy')
    expect(rows).toMatchObject([
      { type: 'user', parentUuid: null, sessionId: session.id, message: { role: 'user', content: 'Hello.' } },
      {
        type: 'assistant',
        parentUuid: rows[0].uuid,
        message: { content: [{ type: 'tool_use', id: 'one', name: 'Bash' }] },
      },
      {
        type: 'user',
        message: { content: [{ type: 'tool_result', tool_use_id: 'one', content: 'README.md' }] },
      },
      { type: 'assistant', message: { content: [{ type: 'text', text: 'Done.' }] } },
    ])
    const [path] = linesOf(cwd, 'path')
    expect(statSync(path).mode & 0o077).toBe(0)
    await session.end()
    expect(existsSync(dirname(path))).toBe(false)
  })

  test('that the host names is passed on, and neither written nor removed', async () => {
    const transcriptPath = join(makeFolder({ 'own.jsonl': 'mine\n' }), 'own.jsonl')
    const { session, cwd } = await startSession(
      { settings: hooksOn('Stop', 'cat > stop') },
      { transcriptPath },
    )
    await session.finishTurn('Done.')
    await session.end()
    expect(rowsOf(cwd, 'stop')[0].transcript_path).toBe(transcriptPath)
    expect(readFileSync(transcriptPath, 'utf8')).toBe('mine\n')
  })
})

describe('a background hook', () => {
  test('reaches the model with a later outcome, once', async () => {
    const handler = { type: 'command', async: true, command: prints({ systemMessage: 'Built.' }) }
    const { session } = await startSession({ settings: hooksOn('SessionStart', handler) })
    await expect
      .poll(async () => (await session.callTool(bash('ls'), () => 'ok')).context)
      .toEqual(['Built.'])
    expect(session.takeContext()).toEqual([])
  })

  test('wakes the host', async () => {
    const onPrompt = vi.fn()
    const handler = { type: 'command', asyncRewake: true, command: 'echo CI failed. >&2; exit 2' }
    const { session } = await startSession({ settings: hooksOn('Stop', handler), host: { onPrompt } })
    await session.finishTurn()
    await expect.poll(() => onPrompt.mock.calls[0]?.[0].text).toContain('CI failed.')
  })
})

describe('the end', () => {
  test('runs its hooks once, and nothing runs afterwards', async () => {
    const { session, cwd, engine } = await startSession({
      settings: { ...hooksOn('SessionEnd', 'cat >> end'), ...UNHURRIED_END },
    })
    await Promise.all([session.end('logout'), session.end(), engine.close()])
    expect(rowsOf(cwd, 'end')).toMatchObject([{ reason: 'logout' }])
    await expect(session.callTool(bash('ls'), () => 'ran')).rejects.toThrow('ended')
  })

  test('gives all its handlers one budget', async () => {
    const settings = {
      ...hooksOn('SessionEnd', 'sleep 30'),
      env: { CLAUDE_CODE_SESSIONEND_HOOKS_TIMEOUT_MS: '100' },
    }
    const { session, records } = await startSession({
      settings,
      managedSettings: hooksOn('SessionEnd', 'sleep 30'),
    })
    await session.end()
    const { steps } = records.find(({ event }) => event === 'classic.SessionEnd')
    expect(steps).toMatchObject([{ outcome: 'timed-out' }, { outcome: 'timed-out' }])
  })
})

test("a subagent's own hooks hold for its calls alone, while it runs", async () => {
  const definition = `---
name: reviewer
description: Reviews.
hooks:
  PreToolUse: [{ hooks: [{ type: command, command: "cat > call; exit 2" }] }]
  Stop: [{ hooks: [{ type: command, command: "grep -q '\\"stop_hook_active\\":true' || exit 2" }] }]
---`
  const home = makeFolder({
    '.claude/agents/reviewer.md': definition,
    '.claude/settings.json': hooksOn(
      'SubagentStart',
      output('SubagentStart', { additionalContext: 'Be fair.' }),
    ),
  })
  vi.stubEnv('CLAUDE_CONFIG_DIR', join(home, '.claude')).stubEnv('HOME', home)
  onTestFinished(() => vi.unstubAllEnvs())
  const { session, cwd } = await startSession({
    discover: true,
    projectDir: makeFolder(),
    managedDir: makeFolder(),
  })
  const agent = await session.startSubagent({ type: 'reviewer', prompt: 'Review.' })
  const call = agentId => session.callTool({ ...bash('ls'), agentId }, () => 'ran')
  expect(agent.context).toEqual(['Be fair.'])
  expect(await call(agent.id)).toHaveProperty('deny')
  expect(rowsOf(cwd, 'call')).toMatchObject([{ agent_id: agent.id, agent_type: 'reviewer' }])
  expect(await call(undefined)).toHaveProperty('result')
  expect(await agent.finish('Fine.')).toHaveProperty('continueWith')
  expect(await agent.finish('Fine.')).toEqual({ text: 'Fine.' })
  expect(await call(agent.id)).toHaveProperty('result')
})

test("a skill's own hooks hold from its first use, and are added once", async () => {
  const skill = `---
description: Deploys.
hooks:
  PreToolUse: [{ hooks: [{ type: command, command: "echo ran >> count" }] }]
---`
  const team = makePlugin('team', {
    hooks: { UserPromptExpansion: commands(`grep -q production && ${blocks('Not there.')}; true`) },
    register: on => {
      on('skill.prompt', (_$, e, next) => next({ ...e, text: `${e.text} Carefully.` }))
    },
    files: { 'skills/deploy/SKILL.md': skill },
  })
  const { session, cwd } = await startSession({ plugins: [team] })
  const use = args => session.useSkill({ name: 'team:deploy', text: 'Deploy.', args })
  expect(await use('production')).toEqual({ deny: 'Not there.' })
  await session.callTool(bash('ls'), () => 'ran')
  expect(await use()).toEqual({ text: 'Deploy. Carefully.', context: [] })
  await use('staging')
  await session.callTool(bash('ls'), () => 'ran')
  expect(linesOf(cwd, 'count')).toHaveLength(1)
})

test('hooks add to, follow and may refuse a compaction', async () => {
  const hooks = {
    PreCompact: [
      { matcher: 'manual', ...commands('echo Keep the plan.')[0] },
      { matcher: 'auto', ...commands(blocks('Not now.'))[0] },
    ],
    SessionStart: [{ matcher: 'compact', ...commands('echo Reread NOTES.md.')[0] }],
    PostCompact: commands('cat > after'),
  }
  const { session, cwd } = await startSession({ settings: { hooks } })
  const summarize = vi.fn(instructions => `Summary: ${instructions}`)
  expect(await session.compact({}, summarize)).toEqual({ skip: 'Not now.' })
  expect(summarize).not.toHaveBeenCalled()
  const summary = 'Summary: Short.\n\nKeep the plan.'
  expect(await session.compact({ trigger: 'manual', instructions: 'Short.' }, summarize)).toEqual({
    summary,
    context: ['Reread NOTES.md.'],
  })
  expect(rowsOf(cwd, 'after')).toMatchObject([{ compact_summary: summary }])
})
