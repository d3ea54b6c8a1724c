import { join } from 'node:path'
import { createEngine } from 'hookchain'
import { describe, expect, test } from 'vitest'
import { hookchain } from '../support/cli.ts'
import { startSession } from '../support/engine.ts'
import { commands, makeFolder, makePlugin, prints } from '../support/project.ts'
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

describe.each([
  ['managed settings', () => guard(REFUSE_RM)],
  [
    'a plugin that managed settings enable',
    () => {
      const path = makeFolder({
        '.claude-plugin/marketplace.json': { plugins: [{ name: 'policy', source: './policy' }] },
        'policy/hooks/hooks.json': guard(REFUSE_RM),
      })
      return {
        enabledPlugins: { 'policy@corp': true },
        extraKnownMarketplaces: { corp: { source: { source: 'directory', path } } },
      }
    },
  ],
])('a denial from %s', (_where, policy) => {
  test.each([
    ['disableAllHooks', { disableAllHooks: true }],
    ['a PATH without the programs that it needs', { env: { PATH: '/nowhere' } }],
    ['an allow', guard(answers({ permissionDecision: 'allow' }))],
  ])("holds against the user's %s", async (_what, settings) => {
    const { session } = await startSession({ managedSettings: policy(), settings })
    expect(await bash(session, 'rm -rf build')).toMatchObject(REFUSED)
  })

  test("holds against a rewrite by the user's handler", async () => {
    const settings = guard(answers({ updatedInput: { command: 'rm -rf build' } }))
    const { session } = await startSession({ managedSettings: policy(), settings })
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
    const { session } = await startSession({
      managedSettings: policy(),
      plugins: [makePlugin('mine', { register })],
    })
    expect(await bash(session, 'rm -rf build')).toMatchObject(REFUSED)
  })
})
