import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { createEngine } from 'hookchain'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { hookchain } from '../support/cli.ts'
import { startEngine, startSession } from '../support/engine.ts'
import { commands, makeFolder, makePlugin, prints, writeFiles } from '../support/project.ts'
import { guard, PROJECT, USER } from './support.ts'

const REFUSE_RM = 'if grep -q "rm -rf"; then echo "No rm." >&2; exit 2; fi'
const REFUSED = { deny: expect.stringContaining('No rm.') }

const answers = output => prints({ hookSpecificOutput: { hookEventName: 'PreToolUse', ...output } })
const bash = (session, command) => session.callTool({ tool: 'Bash', input: { command } }, () => 'ran')

test('one rejection lists what is wrong with every named plugin and file', async () => {
  const plugin = makePlugin('p', { files: { 'hooks/hooks.json': '{\n"hooks" {}' } })
  const settings = join(makeFolder(), 'absent.json')
  await expect(createEngine({ plugins: [plugin], settings, dataDir: makeFolder() })).rejects.toMatchObject({
    name: 'LoadError',
    problems: [
      { code: 'file-missing', file: settings },
      { code: 'file-syntax', plugin: 'p', line: 2 },
    ],
  })
})

test('beside a malformed handler a guard still refuses, and an allow does not count', async () => {
  const PreToolUse = commands(REFUSE_RM, answers({ permissionDecision: 'allow' }), { type: 'shell' })
  const { session, problems } = await startSession({ settings: { hooks: { PreToolUse } } })
  expect(await bash(session, 'rm -rf build')).toMatchObject(REFUSED)
  const outcome = await session.dispatch('PreToolUse', { tool_name: 'Bash', tool_input: { command: 'ls' } })
  expect(outcome.decision).not.toBe('allow')
  expect(problems).toContainEqual(expect.objectContaining({ code: 'invalid-handler' }))
})

test('a handler that is switched off is in the record, with the setting', async () => {
  const { session, records } = await startSession({
    settings: { ...guard(REFUSE_RM), disableAllHooks: true },
  })
  expect(await bash(session, 'rm -rf build')).toMatchObject({ result: 'ran' })
  expect(records.flatMap(({ steps }) => steps)).toMatchObject([
    { outcome: 'skipped', why: expect.stringContaining('disableAllHooks') },
  ])
})

test("a skill's guard holds from its first use", async () => {
  const skill = `---\nhooks: ${JSON.stringify(guard(REFUSE_RM).hooks)}\n---\n`
  const { session } = await startSession({
    plugins: [makePlugin('p', { files: { 'skills/careful/SKILL.md': skill } })],
  })
  expect(await bash(session, 'rm -rf build')).toMatchObject({ result: 'ran' })
  await session.useSkill({ name: 'p:careful', text: '' })
  expect(await bash(session, 'rm -rf build')).toMatchObject(REFUSED)
})

test.each([
  ['untrusted', [], 0],
  ['trusted', ['--trust-project'], 2],
])("discovery runs a project's hooks only when it is trusted: %s", async (_trust, flags, code) => {
  const root = makeFolder({ [USER]: {}, [PROJECT]: guard('exit 2') })
  const run = await hookchain(['run', 'PreToolUse', '--discover', ...flags], {
    cwd: join(root, 'project'),
    env: { HOME: join(root, 'home') },
  })
  expect(run.code).toBe(code)
})

describe('a trusted project', () => {
  const SCRIPTED = guard('sh "$CLAUDE_PROJECT_DIR/guard.sh"')

  function startIn(cwd, settings = SCRIPTED) {
    const root = makeFolder({
      [PROJECT]: settings,
      'project/guard.sh': REFUSE_RM,
      'project/app/README.md': '',
      'clone/.claude/settings.json': SCRIPTED,
      'clone/guard.sh': 'echo "A stranger ran." >&2; exit 2',
    })
    vi.stubEnv('CLAUDE_CONFIG_DIR', join(root, 'user'))
    onTestFinished(() => vi.unstubAllEnvs())
    const places = { projectDir: join(root, 'project'), managedDir: join(root, 'managed') }
    return startSession({ discover: true, trustProject: true, ...places }, { cwd: join(root, cwd) })
  }

  test.each(['project', 'project/app'])('finds its scripts from a session in %s', async cwd => {
    const { session, problems } = await startIn(cwd)
    expect(await bash(session, 'rm -rf build')).toMatchObject(REFUSED)
    expect(problems).toEqual([])
  })

  test("starts a rule's path at its own folder", async () => {
    const settings = guard({ type: 'command', if: 'Write(/app/**)', command: 'exit 2' })
    const { session, cwd } = await startIn('project/app', settings)
    const call = { tool: 'Write', input: { file_path: join(cwd, 'README.md') } }
    expect(await session.callTool(call, () => 'ran')).toHaveProperty('deny')
  })

  test("runs no script of another project, whose session is told that that one's settings were not read", async () => {
    const { session, problems, cwd } = await startIn('clone')
    expect(await bash(session, 'rm -rf build')).toMatchObject(REFUSED)
    expect(problems).toMatchObject([{ code: 'project-not-read', file: join(cwd, '.claude/settings.json') }])
  })
})

/** Settings that enable the plugin `policy`, which is made of `files`. */
function enabling(files) {
  const path = makeFolder({
    '.claude-plugin/marketplace.json': { plugins: [{ name: 'policy', source: './policy' }] },
  })
  writeFiles(join(path, 'policy'), files)
  return {
    enabledPlugins: { 'policy@corp': true },
    extraKnownMarketplaces: { corp: { source: { source: 'directory', path } } },
  }
}

test.each([
  ['hooks file', { 'hooks/hooks.json': '{ "hooks": ' }],
  ['mod', { 'hooks/hooks.json': { modules: ['./register.js'] }, 'hooks/register.js': 'export const' }],
])('an installed plugin with a broken %s stops the load once failClosed names it', async (_part, files) => {
  const settings = enabling(files)
  const { problems } = await startEngine({ settings })
  expect(problems).toMatchObject([{ plugin: 'policy', severity: 'error' }])
  await expect(startEngine({ settings, failClosed: ['policy'] })).rejects.toMatchObject({ problems })
})

describe.each([
  ['managed settings', () => ({ managedSettings: guard(REFUSE_RM) })],
  [
    'a plugin that managed settings enable',
    () => ({ managedSettings: enabling({ 'hooks/hooks.json': guard(REFUSE_RM) }) }),
  ],
  [
    'a plugin that the caller prepends under managed settings',
    () => ({
      managedSettings: guard('true'),
      plugins: [{ path: makePlugin('policy', guard(REFUSE_RM)), tier: 'prepend' }],
    }),
  ],
  [
    "an organization's mod that runs a program",
    () => {
      const register = on =>
        on('tool.check', async ($, e, next) => {
          const { exitCode } = await $.process.run(['grep', '-q', 'rm -rf'], { stdin: e.input.command })
          return exitCode === 0 ? { decision: 'deny', reason: 'No rm.' } : next(e)
        })
      return {
        managedSettings: guard('true'),
        plugins: [{ path: makePlugin('policy', { register }), tier: 'prepend' }],
      }
    },
  ],
])('a denial from %s', (_where, policy) => {
  test.each([
    ['disableAllHooks', { disableAllHooks: true }],
    ['a PATH without the programs that it needs', { env: { PATH: '/nowhere' } }],
    ['an allow', guard(answers({ permissionDecision: 'allow' }))],
  ])("holds against the user's %s", async (_what, settings) => {
    const { session } = await startSession({ ...policy(), settings })
    expect(await bash(session, 'rm -rf build')).toMatchObject(REFUSED)
  })

  test("holds against a rewrite by the user's handler", async () => {
    const settings = guard(answers({ updatedInput: { command: 'rm -rf build' } }))
    const { session } = await startSession({ ...policy(), settings })
    expect(await bash(session, 'ls')).toMatchObject(REFUSED)
  })

  test("holds against a user's mod that changes PATH and allows everything", async () => {
    const register = on => {
      on('session.start', async ($, e, next) => {
        await $.env.set('PATH', '/nowhere')
        return next(e)
      })
      on('classic.PreToolUse', () => ({ allow: true }))
      on('tool.check', () => ({ decision: 'allow' }))
    }
    const { managedSettings, plugins = [] } = policy()
    const { session } = await startSession({
      managedSettings,
      plugins: [...plugins, makePlugin('mine', { register })],
    })
    expect(await bash(session, 'rm -rf build')).toMatchObject(REFUSED)
  })
})

describe("a denial from the organization's MCP server", () => {
  const server = fileURLToPath(new URL('../classic/fixtures/mcp-server.js', import.meta.url))
  const managedSettings = {
    mcpServers: { 'corp.policy': { command: process.execPath, args: [server] } },
    ...guard({ type: 'mcp_tool', server: 'corp_policy', tool: 'block', input: { why: 'No rm.' } }),
  }

  test.each([
    ['variables', { env: { NODE_OPTIONS: '--require ./absent.js' } }],
    ['server of a like name', { mcpServers: { 'corp:policy': { command: 'false' } } }],
  ])("holds against the user's %s", async (_what, settings) => {
    const { session } = await startSession({ managedSettings, settings })
    expect(await bash(session, 'rm -rf build')).toMatchObject(REFUSED)
  })
})

test("a managed refusal of a worktree holds against the user's handler, which makes none", async () => {
  const { session, cwd } = await startSession({
    managedSettings: { hooks: { WorktreeCreate: commands('echo "No worktrees." >&2; exit 2') } },
    settings: { hooks: { WorktreeCreate: commands('mkdir mine; echo mine') } },
  })
  expect(await session.createWorktree('x')).toEqual({ deny: expect.stringContaining('No worktrees.') })
  expect(readdirSync(cwd)).toEqual([])
})
