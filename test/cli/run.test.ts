import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { expectGone, pidIn } from '../classic/support.ts'
import { hookchain } from '../support/cli.ts'
import { startModelServer } from '../support/model-server.ts'
import { commands, makeFolder, makePlugin, prints } from '../support/project.ts'

const guard = () =>
  makePlugin('guard', {
    register: `export const register = on => {
  on('tool.call', { tool: 'Bash', command: /rm -rf/ }, async () => ({ deny: 'No rm -rf here.' }))
}`,
  })

const classic = hooks => ['--plugin', makePlugin('classic', { hooks })]

async function runJson(args, options) {
  const { code, stdout } = await hookchain(['run', ...args, '--json'], { cwd: makeFolder(), ...options })
  return { code, ...JSON.parse(stdout) }
}

describe('for people', () => {
  const timeless = text => text.replace(/[\d.]+ ms/g, '1 ms')

  test('gives the verdict first, then the hook with its place and source, and exits 2', async () => {
    const args = ['run', 'tool.call', 'tool=Bash', 'command=rm -rf build', '--plugin', '.']
    const { code, stdout } = await hookchain(args, { cwd: guard() })
    expect(code).toBe(2)
    expect(timeless(stdout)).toBe(`✗ Refused: No rm -rf here.
  event  tool.call tool=Bash command="rm -rf build"
  took   1 ms

tool.call
└─ ✗ guard refused  1 ms  hooks/register.js:2
     on('tool.call', { tool: 'Bash', command: /rm -rf/ }, async () => ({ deny: 'No rm -rf here.' }))
     No rm -rf here.
`)
  })

  test('nests the hooks as they ran, and shows what each changed', async () => {
    const editor = makePlugin('editor', {
      register: on => {
        on('tool.call', (_$, e, next) => next({ ...e, command: 'ls -l' }))
      },
    })
    const { code, stdout } = await hookchain(['run', 'tool.call', '--plugin', editor, '--plugin', guard()])
    expect(code).toBe(0)
    expect(stdout).toMatch(/^✓ Went ahead, changed\n/)
    expect(stdout).toContain(
      '   │ - input.command: "ls"\n   │ + input.command: "ls -l"\n   └─ ○ guard did not match',
    )
  })

  test('says why a classic hook did not match or did not block', async () => {
    const hooks = { PreToolUse: [{ matcher: 'bash', ...commands('exit 2')[0] }, ...commands('exit 1')] }
    const { code, stdout } = await hookchain(['run', 'PreToolUse', ...classic(hooks)])
    expect(code).toBe(0)
    expect(stdout).toMatch(/^! Went ahead: a hook failed on the way/)
    expect(stdout).toContain('matcher `bash` does not equal `Bash`')
    expect(stdout).toMatch(/exit 1 does not block; exit 2 does/i)
  })

  test("prints no control character of a hook's, and no colour off a terminal", async () => {
    const hooks = {
      UserPromptSubmit: commands(
        prints({ decision: 'block', reason: '\u001b[2Jgone', systemMessage: '\u001b[1m' }),
      ),
    }
    const { stdout } = await hookchain(['run', 'UserPromptSubmit', 'prompt=\u001b[31m', ...classic(hooks)])
    expect(stdout).toContain('gone')
    expect(stdout).not.toContain('\u001b')
  })

  test("gives a command's reason without the command", async () => {
    const { stdout } = await hookchain([
      'run',
      'PreToolUse',
      ...classic({ PreToolUse: commands('echo No. >&2; exit 2') }),
    ])
    expect(stdout).toMatch(/^✗ Refused: No\.\n/)
  })

  test('says so when nothing was loaded', async () => {
    expect((await hookchain(['run', 'Stop'])).stdout).toMatch(/no hook is on this event[^$]*--plugin DIR/)
  })
})

describe('the input', () => {
  async function stdinFor(event, args, options) {
    const cwd = makeFolder()
    await runJson([event, ...args, ...classic({ [event]: commands('cat > stdin') })], { cwd, ...options })
    return JSON.parse(readFileSync(join(cwd, 'stdin'), 'utf8').replaceAll(cwd, 'CWD'))
  }

  test.each([
    [['tool=Bash', 'command=true', 'timeout=5'], 'Bash', { command: 'true', timeout: 5 }],
    [
      ['tool_name=Write', 'tool_input.file_path=a b.txt'],
      'Write',
      { file_path: 'CWD/a b.txt', content: 'Hello.\n' },
    ],
    [['tool=Query', 'where.ids=[1,2]', 'sql=a=b'], 'Query', { where: { ids: [1, 2] }, sql: 'a=b' }],
    [['--input', '{"tool_name":"Bash","tool_input":{"x":1}}', 'y=2'], 'Bash', { x: 1, y: 2 }],
  ])('of PreToolUse from %j', async (args, name, input) => {
    const stdin = await stdinFor('PreToolUse', args)
    expect([stdin.tool_name, stdin.tool_input]).toEqual([name, input])
  })

  test('comes from stdin too, and what is left out is filled in', async () => {
    expect(await stdinFor('Stop', ['--input', '-'], { stdin: '{"stop_hook_active":true}' })).toMatchObject({
      stop_hook_active: true,
      last_assistant_message: expect.any(String),
      cwd: 'CWD',
    })
  })

  test.each([
    [['pretooluse'], 'Did you mean PreToolUse?'],
    [['tool.cal'], 'Did you mean tool.call?'],
    [['tool.call', 'command=rm', 'build'], 'is not key=value'],
    [['UserPromptSubmit', 'promt=hi'], 'Did you mean prompt?'],
    [['Stop', 'stop_hook_active=yes'], 'must be true or false'],
    [['Stop', '--input', '{'], 'not JSON'],
    [['Stop', '--cwd', '/no/such/folder'], 'not a folder'],
    [['Stop', '--trust-project'], '--discover'],
  ])('%j exits 1', async (args, message) => {
    const { code, stdout, stderr } = await hookchain(['run', ...args])
    expect([code, stdout]).toEqual([1, ''])
    expect(stderr).toContain(message)
  })
})

describe('--json', () => {
  test('has the outcome and a step for each hook', async () => {
    const plugin = guard()
    expect(await runJson(['tool.call', 'command=rm -rf /', '--plugin', plugin])).toMatchObject({
      code: 2,
      event: 'tool.call',
      outcome: { deny: 'No rm -rf here.' },
      steps: [{ plugin: 'guard', file: join(plugin, 'hooks/register.js'), line: 2, outcome: 'refused' }],
      problems: [],
    })
  })

  test('lists the problems of a plugin that cannot load, and exits 1', async () => {
    const broken = makePlugin('broken', { register: 'export const register = (' })
    expect(await runJson(['tool.call', '--plugin', broken])).toMatchObject({
      code: 1,
      outcome: null,
      problems: [{ severity: 'error', plugin: 'broken', line: 1 }],
    })
  })
})

test('--fail-closed lets a failure refuse', async () => {
  const hooks = classic({ PreToolUse: commands('exit 1') })
  expect((await runJson(['tool.call', ...hooks, '--fail-closed'])).code).toBe(2)
})

test("--discover loads a project's hooks only with --trust-project", async () => {
  const cwd = makeFolder({ '.claude/settings.json': { hooks: { Stop: commands('exit 2') } } })
  expect((await runJson(['Stop', '--discover'], { cwd })).code).toBe(0)
  expect((await runJson(['Stop', '--discover', '--trust-project'], { cwd })).code).toBe(2)
})

test('only the one event fires, unless --with-session is given', async () => {
  const cwd = makeFolder()
  const hooks = classic({
    SessionStart: commands('echo start >> log'),
    SessionEnd: commands({ type: 'command', command: 'echo end >> log', timeout: 30 }),
  })
  await runJson(['Stop', ...hooks], { cwd })
  expect(existsSync(join(cwd, 'log'))).toBe(false)
  await runJson(['SessionStart', ...hooks], { cwd })
  await runJson(['Stop', '--with-session', ...hooks], { cwd })
  expect(readFileSync(join(cwd, 'log'), 'utf8')).toBe('start\nstart\nend\n')
})

test('--wait lets a background hook finish', async () => {
  const command = `sleep 0.2; ${prints({ systemMessage: 'Built.' })}`
  const { stdout } = await hookchain([
    'run',
    'Stop',
    '--wait',
    ...classic({ Stop: commands({ type: 'command', command, async: true }) }),
  ])
  expect(stdout).toMatch(/in the background\n {2}Built\./)
})

test('prompt handlers use the Anthropic API when a key is set', async () => {
  const { url, requests } = await startModelServer('{"ok":false,"reason":"Too vague."}')
  const args = [
    'UserPromptSubmit',
    ...classic({ UserPromptSubmit: commands({ type: 'prompt', prompt: 'Is it clear?' }) }),
  ]
  expect(await runJson(args)).toMatchObject({ code: 0, outcome: { errors: 1 } })
  const env = { ANTHROPIC_API_KEY: 'not-a-real-key', ANTHROPIC_BASE_URL: url }
  expect(await runJson(args, { env })).toMatchObject({
    code: 2,
    outcome: { reason: expect.stringContaining('Too vague.') },
  })
  expect(requests).toHaveLength(1)
})

test('a call on $ is only stood in for', async () => {
  const cwd = makeFolder()
  expect((await runJson(['fs.write', `path=${cwd}/made`], { cwd })).code).toBe(0)
  expect(existsSync(join(cwd, 'made'))).toBe(false)
})

test.each(['SIGINT', 'SIGTERM', 'SIGHUP'])('%s ends the handlers with the command', async signal => {
  const cwd = makeFolder()
  const hooks = classic({ Stop: commands('echo $PPID > host; echo $$ > pid; exec sleep 600') })
  const running = hookchain(['run', 'Stop', ...hooks], { cwd })
  const handler = await pidIn(cwd)
  process.kill(await pidIn(cwd, 'host'), signal)
  expect((await running).code).toBe(1)
  await expectGone(handler)
})

test('a problem in a UTF-16 file quotes its line as text', async () => {
  const plugin = makePlugin('windows')
  const text = '\uFEFF{\r\n"hooks": { "Stopp": [] }\r\n}'
  writeFileSync(join(plugin, 'hooks/hooks.json'), text, 'utf16le')
  const { stdout } = await hookchain(['run', 'Stop', '--plugin', plugin])
  expect(stdout).toContain('> 2 | "hooks": { "Stopp": [] }\n')
})
