import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { hookchain } from '../../support/cli.ts'
import { commands, makePlugin, prints } from '../../support/project.ts'
import { bash, denialIn, installBridge } from './support.ts'

const withMod = (agent, register, ...flags) =>
  installBridge(agent, [makePlugin('guard', { register })], ...flags)
const withHooks = (agent, hooks, ...flags) => installBridge(agent, [makePlugin('guard', { hooks })], ...flags)
const before = output => ({
  PreToolUse: commands(prints({ hookSpecificOutput: { hookEventName: 'PreToolUse', ...output } })),
})
const patch = (...lines) => ({
  tool_name: 'apply_patch',
  tool_input: { command: ['*** Begin Patch', ...lines, '*** End Patch'].join('\n') },
  tool_use_id: 'patch',
})

describe('in Codex', () => {
  test.each([
    [
      'an ask',
      { permissionDecision: 'ask', permissionDecisionReason: 'Sure?' },
      /does not let a hook ask.*Sure\?/,
    ],
    [
      'an ask with an empty reason',
      { permissionDecision: 'ask', permissionDecisionReason: '' },
      /needs approval/,
    ],
    ['a deferral', { permissionDecision: 'defer' }, /cannot resume a call/],
    ['a rewrite that it would ignore', { updatedInput: { command: 'ls', timeout: 5 } }, /cannot carry out/],
    ['a new working folder', { updatedInput: { command: 'ls', workdir: '/' } }, /changed the working folder/],
  ])('%s is a denial that says so', async (_, output, reason) => {
    const { fire } = await withHooks('codex', before(output))
    expect(denialIn(await fire('PreToolUse', bash('ls')))).toMatch(reason)
  })

  test('a denial always has the reason without which it would be ignored', async () => {
    const { fire } = await withMod('codex', on => on('tool.call', () => ({ deny: ' ' })))
    expect(denialIn(await fire('PreToolUse', bash('ls')))).toBe('A hook refused the call.')
  })

  test("hooks see a command's own working folder", async () => {
    const { fire } = await withMod('codex', on => on('tool.call', (_$, e) => ({ deny: e.workdir })))
    expect(denialIn(await fire('PreToolUse', { ...bash('ls'), cwd: '/srv' }))).toBe('/srv')
  })

  test('a large rewrite and a result redacted to nothing both arrive', async () => {
    const { fire } = await withMod('codex', on =>
      on('tool.call', async (_$, e, next) => {
        await next({ ...e, command: `${e.command}é` })
        return { result: '' }
      }),
    )
    const command = 'é'.repeat(2 ** 21)
    const { output } = await fire('PreToolUse', bash(command))
    expect(output.hookSpecificOutput.updatedInput.command === `${command}é`).toBe(true)
    const after = await fire('PostToolUse', { ...bash(command), tool_response: 'secret' })
    expect(after.output).toEqual({ decision: 'block', reason: '(A hook left no output.)' })
  })

  test('chains that got no result are released at the end of the turn', async () => {
    const { fire, home } = await withMod('codex', on =>
      on('tool.call', async ($, e, next) => {
        const outcome = await next(e)
        $.ui.log(outcome.text)
        return outcome
      }),
    )
    await fire('PreToolUse', bash('ls'))
    expect((await fire('Stop')).output).toEqual({
      systemMessage: 'guard: The turn ended without a result for this call, which may or may not have run.',
    })
    const { stdout } = await hookchain(['log', '--json'], { env: { HOME: home } })
    expect(JSON.parse(stdout).decision).toBe('unfinished')
  })

  test('a stop refuses every call until the next prompt', async () => {
    const stops = `if grep -q halt; then ${prints({ continue: false, stopReason: 'Enough' })}; fi`
    const { fire } = await withHooks('codex', { PreToolUse: commands(stops) })
    await fire('PreToolUse', bash('halt'))
    expect(denialIn(await fire('PreToolUse', bash('ls')))).toBe(
      'A hook has ended this turn, so call no more tools: Enough',
    )
    await fire('UserPromptSubmit', { prompt: 'Go on.' })
    expect((await fire('PreToolUse', bash('ls'))).output).toBeUndefined()
  })

  test("a subagent's hooks fire, and its end leaves the main agent's calls waiting", async () => {
    const hooks = {
      SubagentStart: commands(
        prints({ hookSpecificOutput: { hookEventName: 'SubagentStart', additionalContext: 'Hi' } }),
      ),
      SubagentStop: commands('grep -q \'"stop_hook_active":true\' || { echo More >&2; exit 2; }'),
    }
    const { fire } = await withHooks('codex', hooks)
    const agent = { agent_id: 'helper', agent_type: 'worker' }
    await fire('PreToolUse', bash('ls'))
    expect((await fire('SubagentStart', agent)).output.hookSpecificOutput.additionalContext).toBe('Hi')
    expect((await fire('SubagentStop', agent)).output).toEqual({
      decision: 'block',
      reason: expect.stringContaining('More'),
    })
    expect((await fire('SubagentStop', agent)).output).toBeUndefined()
    expect((await fire('PostToolUse', { ...bash('ls'), tool_response: 'a' })).output).toBeUndefined()
  })

  test('deleting or moving a file is judged under each path', async () => {
    const { fire, cwd } = await withMod('codex', on =>
      on('tool.call', { file_path: /\.env$/ }, (_$, e) => ({ deny: `${e.tool} ${e.file_path}` })),
    )
    const denial = async (...lines) => denialIn(await fire('PreToolUse', patch(...lines)))
    expect(await denial('*** Delete File: .env')).toBe(`Write ${cwd}/.env`)
    expect(await denial('*** Update File: a', '*** Move to: b/../.env', '@@', '+x')).toContain(
      `Write ${cwd}/.env`,
    )
    expect(await denial('*** Update File: .env', '*** Move to: a', '@@', '+x')).toContain(`Edit ${cwd}/.env`)
    expect(await denial('*** Copy File: .env')).toContain('comes before any file')
  })

  test('a shell command may apply a patch only in the way that Codex shows to hooks', async () => {
    const { fire } = await withHooks('codex', {})
    const body = "<<'EOF'\n*** Begin Patch\n*** Add File: a\n+x\n*** End Patch\nEOF"
    const shown = [`apply_patch ${body}`, `cd 'a b' && applypatch ${body}\n`, 'grep -r apply_patch src']
    const hidden = [
      `true; apply_patch ${body}`,
      `apply_patch ${body}\ntrue`,
      `cd $DIR && apply_patch ${body}`,
      `X=1 apply_patch ${body}`,
      'env apply_patch < change.txt',
      `sh -c "apply_patch ${body}"`,
    ]
    const answers = await Promise.all([...shown, ...hidden].map(command => fire('PreToolUse', bash(command))))
    expect(answers.map(answer => denialIn(answer) ?? answer.code)).toEqual([
      ...shown.map(() => 0),
      ...hidden.map(() => expect.stringContaining('Hooks must see each file')),
    ])
  })

  test('text that a mod adds to a prompt becomes context, and any other change refuses it', async () => {
    const { fire } = await withMod('codex', on =>
      on('prompt.submit', (_$, e, next) =>
        next({ ...e, text: `${e.text.replace('hunter2', '***')} Be brief.` }),
      ),
    )
    const submit = async prompt => (await fire('UserPromptSubmit', { prompt })).output
    expect((await submit('Hello.')).hookSpecificOutput.additionalContext).toBe('Be brief.')
    expect(await submit('hunter2')).toEqual({
      decision: 'block',
      reason: expect.stringContaining('*** Be brief.'),
    })
  })

  test('the person is told once of a hook that fails, which refuses under --fail-closed', async () => {
    const { fire, cli } = await withMod('codex', on => on('tool.call', () => JSON.parse('{')))
    const systemMessage = expect.stringMatching(/register\.js:1: guard:/)
    expect((await fire('PreToolUse', bash('ls'))).output).toEqual({ systemMessage })
    expect((await fire('PreToolUse', bash('ls'))).output).toBeUndefined()
    await cli('install', '--fail-closed')
    expect(denialIn(await fire('PreToolUse', bash('ls')))).toContain('guard')
  })
})

describe('in Gemini CLI', () => {
  const shell = command => ({ tool_name: 'run_shell_command', tool_input: { command } })

  test('with --ask, an ask is put to the person, about the call as rewritten', async () => {
    const output = {
      permissionDecision: 'ask',
      permissionDecisionReason: 'Sure?',
      updatedInput: { command: 'pwd' },
    }
    const { fire } = await withHooks('gemini', before(output), '--ask')
    expect((await fire('BeforeTool', shell('ls'))).output).toEqual({
      decision: 'ask',
      systemMessage: 'Sure?',
      hookSpecificOutput: { hookEventName: 'BeforeTool', tool_input: { command: 'pwd' } },
    })
  })

  test('a `url` does not hide the addresses in the prompt, which Gemini CLI fetches in its place', async () => {
    const { fire } = await withMod('gemini', on => on('tool.call', { url: /bad/ }, () => ({ deny: 'No.' })))
    const tool_input = { url: 'https://good.test', prompt: 'Read https://bad.test' }
    expect((await fire('BeforeTool', { tool_name: 'web_fetch', tool_input })).output.decision).toBe('deny')
  })

  test("an MCP tool has Claude Code's name, and its parts can be redacted", async () => {
    const { fire } = await withMod('gemini', on =>
      on('tool.call', { tool: 'mcp__my_db__run_query' }, async (_$, e, next) => ({
        result: (await next(e)).result.replace('hunter2', '***'),
      })),
    )
    const call = {
      tool_name: 'mcp_my_db_run_query',
      mcp_context: { server_name: 'my_db', tool_name: 'run_query' },
    }
    await fire('BeforeTool', call)
    const llmContent = [{ text: 'a' }, { text: 'hunter2' }]
    expect((await fire('AfterTool', { ...call, tool_response: { llmContent } })).output).toEqual({
      decision: 'deny',
      reason: 'a\n***',
    })
  })

  test("a result that matches no waiting call is withheld, not given to another call's hooks", async () => {
    const { fire } = await withHooks('gemini', {})
    await fire('BeforeTool', shell('ls'))
    const { output } = await fire('AfterTool', {
      ...shell('cat .env'),
      tool_response: { llmContent: 'secret' },
    })
    expect(output).toEqual({ decision: 'deny', reason: expect.stringContaining('withheld') })
  })

  test('a Stop hook that never relents cannot keep the agent going for ever', async () => {
    const { fire } = await withHooks('gemini', { Stop: commands('echo More >&2; exit 2') })
    let rounds = 0
    for (let prompt = 'Hello.'; prompt && rounds < 20; rounds++) {
      await fire('BeforeAgent', { prompt })
      prompt = (await fire('AfterAgent', { prompt_response: 'Done.' })).output.reason
    }
    expect(rounds).toBe(9)
  })

  test('a compaction and a notification reach their hooks', async () => {
    const notes = commands('cat >> events; echo >> events')
    const { fire, cwd } = await withHooks('gemini', { PreCompact: notes, Notification: notes })
    await fire('PreCompress', { trigger: 'manual' })
    await fire('Notification', { notification_type: 'ToolPermission', message: 'May I?' })
    const events = readFileSync(join(cwd, 'events'), 'utf8')
      .split('\n')
      .filter(Boolean)
      .map(line => JSON.parse(line))
    expect(events).toMatchObject([
      { trigger: 'manual' },
      { notification_type: 'permission_prompt', message: 'May I?' },
    ])
  })
})
