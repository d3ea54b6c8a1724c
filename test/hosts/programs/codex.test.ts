import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { commands, makeFolder, makePlugin, prints } from '../../support/project.ts'
import { describeHost } from '../suite.ts'
import { codex, driverOf, setUp, trustHooks } from './agents.ts'
import { describeBridge, fileGuard } from './bridge-cases.ts'

describeHost('Codex', driverOf(codex))
describeBridge(codex)

const adding = (...files) =>
  ['*** Begin Patch', ...files.flatMap(file => [`*** Add File: ${file}`, '+draft']), '*** End Patch'].join(
    '\n',
  )

test('a patch is judged file by file, also through the shell', async () => {
  const cwd = makeFolder({ 'sub/kept': '' })
  const steps = [
    { tool: 'apply_patch', input: adding('a.txt', 'secret.txt') },
    codex.shell(`cd sub && apply_patch <<'EOF'\n${adding('secret.txt')}\nEOF`),
    codex.shell(`touch ran; apply_patch <<'EOF'\n${adding('secret.txt')}\nEOF`),
    { tool: 'apply_patch', input: adding('b.txt', 'c.txt') },
    codex.shell(`apply_patch <<'EOF'\n${adding('d.txt')}\nEOF`),
  ]
  const { heard } = await (await setUp(codex, [fileGuard()], steps, { cwd })).converse()
  expect(heard[0]).toContain(`Hands off ${cwd}/secret.txt`)
  expect(heard[1]).toContain(`Hands off ${cwd}/sub/secret.txt`)
  expect(heard[2]).toContain('Hooks must see each file of a patch')
  expect(readdirSync(cwd, { recursive: true }).sort()).toEqual(['b.txt', 'c.txt', 'd.txt', 'sub', 'sub/kept'])
  for (const file of ['b.txt', 'c.txt', 'd.txt'])
    expect(readFileSync(join(cwd, file), 'utf8')).toBe('final\n')
  expect(heard[4]).not.toContain('withheld')
})

test("PermissionRequest hooks answer Codex's own question", async () => {
  const decide = decision => prints({ hookSpecificOutput: { hookEventName: 'PermissionRequest', decision } })
  const answer = `if grep -q welcome; then ${decide({ behavior: 'allow' })}; else ${decide({ behavior: 'deny', message: 'Stay inside' })}; fi`
  const plugin = makePlugin('approver', { hooks: { PermissionRequest: commands(answer) } })
  const escalated = cmd => ({
    tool: 'exec_command',
    input: { cmd, sandbox_permissions: 'require_escalated', justification: 'It writes.' },
  })
  const sandboxed = { ...codex, args: prompt => codex.args(prompt).with(-2, 'read-only') }
  const { cwd, converse } = await setUp(
    sandboxed,
    [plugin],
    ['touch unwanted', 'touch welcome'].map(escalated),
  )
  expect((await converse()).heard[0]).toContain('Stay inside')
  expect(['unwanted', 'welcome'].map(name => existsSync(join(cwd, name)))).toEqual([false, true])
})

test('status tells untrusted hooks, and trust outlasts a second install', async () => {
  const { home, cli, installed } = await setUp(codex, [fileGuard()], [], { isApproved: false })
  expect(installed.stdout).toContain('open /hooks and trust')
  expect(await cli('status')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('[bridge-untrusted]'),
  })
  await trustHooks(home)
  await cli('install', '--plugin', makePlugin('second'))
  expect(await cli('status')).toMatchObject({ code: 0, stdout: expect.stringContaining('is in force') })
})

test('a compaction raises its events, and the start hooks give their context again', async () => {
  const again = prints({
    hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext: 'Once more' },
  })
  const hooks = {
    PreCompact: commands('echo before >> events'),
    PostCompact: commands('echo after >> events'),
    SessionStart: [{ matcher: 'compact', ...commands(again)[0] }],
  }
  const forgetful = {
    ...codex,
    args: prompt => ['-c', 'model_auto_compact_token_limit=10', ...codex.args(prompt)],
  }
  const { cwd, converse } = await setUp(forgetful, [makePlugin('memory', { hooks })], [codex.shell('true')])
  expect((await converse()).heard.at(-1)).toContain('Once more')
  expect(readFileSync(join(cwd, 'events'), 'utf8')).toMatch(/^(before\nafter\n)+$/)
})

test('no command can be typed into a terminal, past the hooks', async () => {
  const typeIntoIt = request => {
    const session_id = Number(/session ID (\d+)/.exec(JSON.stringify(request.input))?.[1] ?? 0)
    return { tool: 'write_stdin', input: { session_id, chars: 'touch typed\n', yield_time_ms: 2000 } }
  }
  const steps = [{ tool: 'exec_command', input: { cmd: 'sh', tty: true, yield_time_ms: 500 } }, typeIntoIt]
  const { cwd, home, converse, cli } = await setUp(codex, [fileGuard()], steps)
  expect((await converse()).heard[0]).toContain('TTY execution is disabled')
  expect(existsSync(join(cwd, 'typed'))).toBe(false)
  await cli('uninstall')
  expect(readFileSync(join(home, '.codex/config.toml'), 'utf8')).not.toContain('unified_exec_tty')
})

test.each([true, false])("a person's own unified_exec_tty = %s stays", async isOn => {
  const setting = `[features]\nunified_exec_tty = ${isOn}\n`
  const files = url => ({ '.codex/config.toml': codex.files(url)['.codex/config.toml'] + setting })
  const { home, cli } = await setUp({ ...codex, files }, [fileGuard()], [])
  expect((await cli('status')).stdout.includes('[bridge-terminals-on]')).toBe(isOn)
  await cli('uninstall')
  expect(readFileSync(join(home, '.codex/config.toml'), 'utf8')).toContain(setting)
})

test("a person's hooks that come after the bridge's are still trusted after an uninstall", async () => {
  const { cwd, home, cli, converse } = await setUp(codex, [fileGuard()], [codex.shell('true')], {
    isApproved: false,
  })
  const file = join(home, '.codex/hooks.json')
  const { hooks } = JSON.parse(readFileSync(file, 'utf8'))
  hooks.PreToolUse.push(...commands('touch own-group'))
  hooks.PostToolUse[0].hooks.push({ type: 'command', command: 'touch same-group' })
  writeFileSync(file, JSON.stringify({ hooks }))
  await trustHooks(home)
  await cli('uninstall')
  await converse()
  expect(readFileSync(file, 'utf8')).not.toContain('bridge-client')
  expect(readdirSync(cwd).sort()).toEqual(['own-group', 'same-group'])
})
