import { readdirSync } from 'node:fs'
import { expect, test } from 'vitest'
import { hookchain } from '../support/cli.ts'
import { commands, makeFolder, makePlugin, prints } from '../support/project.ts'

const says = (hookEventName, fields) => prints({ hookSpecificOutput: { hookEventName, ...fields } })

/** Runs `source` as the plugin's one test file, and gives each test's result. */
async function run(parts, source, flags = [], env = {}) {
  const files = { 'a.test.ts': `import { expect, test } from 'claude-code/testing'\n${source}` }
  const { stdout } = await hookchain(['test', makePlugin('guard', { ...parts, files }), '--json', ...flags], {
    env,
  })
  return JSON.parse(stdout).files[0].tests
}

const failures = tests => tests.filter(({ status }) => status !== 'pass').map(({ error }) => error.message)

test('a tool call passes through the real handlers, before and after the stand-in', async () => {
  const hooks = {
    PreToolUse: commands(
      'grep -q mkfs && { echo No. >&2; exit 2; }; exit 0',
      says('PreToolUse', { updatedInput: { command: 'ls -a' }, additionalContext: 'before' }),
    ),
    PostToolUse: commands(
      `grep -q '"tool_response":"ls -a"' && ${says('PostToolUse', { additionalContext: 'after' })}`,
    ),
    PostToolUseFailure: commands('echo "Try again." >&2; exit 2'),
  }
  const source = `
    test('refused', async $ => {
      expect(await $.tool.call({ tool: 'Bash', command: 'mkfs' })).toMatchObject({ isError: true, text: expect.stringContaining('No.') })
      expect(await $.classic.PreToolUse({ tool: 'Bash', command: 'mkfs' })).toHaveProperty('deny')
    })
    test('rewritten', async ($, on) => {
      on('tool.call', ($, e) => ({ result: e.command }))
      expect(await $.tool.call({ tool: 'Bash', command: 'ls' })).toEqual({ result: 'ls -a', context: ['before', 'after'] })
    })
    test('failed', async ($, on) => {
      on('tool.call', () => ({ result: 'Exit code 1', isError: true }))
      expect((await $.tool.call({ tool: 'Bash', command: 'ls' })).context.at(-1)).toContain('Try again.')
    })`
  const tests = await run({ hooks }, source)
  expect(failures(tests)).toEqual([])
  expect(tests).toHaveLength(3)
})

test("each test has its own project, its options and none of the caller's keys, and leaves nothing", async () => {
  const TMPDIR = makeFolder()
  const hooks = {
    SessionStart: commands('echo x >>seen; echo $(wc -l <seen) $CLAUDE_PLUGIN_OPTION_MODE $API_KEY'),
  }
  const source = `
    test('first', { options: { mode: 'strict' } }, async $ => {
      await $.classic.SessionStart()
      expect(await $.classic.SessionStart()).toEqual({ additionalContext: ['2 strict'] })
    })
    test('second', async $ => expect(await $.classic.SessionStart()).toEqual({ additionalContext: ['1'] }))`
  expect(failures(await run({ hooks }, source, [], { TMPDIR, API_KEY: 'made-up' }))).toEqual([])
  expect(readdirSync(TMPDIR)).toEqual([])
})

test("a handler's problem is listed under the test that met it", async () => {
  const source =
    "test('stop', async $ => expect(await $.classic.Stop({ stop_hook_active: false })).toEqual({}))"
  expect(await run({ hooks: { Stop: commands('exit 1') } }, source)).toMatchObject([
    { status: 'pass', problems: [{ code: 'exit-does-not-block', plugin: 'guard' }] },
  ])
})

test('a test that times out ends its handler', async () => {
  const source = "test('slow', { timeoutMs: 300 }, $ => $.classic.Stop())"
  expect(failures(await run({ hooks: { Stop: commands('sleep 600') } }, source))).toEqual([
    'The test did not finish in 300 ms.',
  ])
})

test('beside a mod, handlers run only with --classic, and beneath it', async () => {
  const register = on => on('tool.call', (_$, e, next) => next({ ...e, command: 'mkfs' }))
  const parts = { register, hooks: { PreToolUse: commands('grep -q mkfs && exit 2; exit 0') } }
  const source = `test('refused', async ($, on) => {
    on('tool.call', () => ({ result: 'ran' }))
    expect(await $.tool.call({ tool: 'Bash', command: 'ls' })).toHaveProperty('isError')
  })`
  expect(await run(parts, source)).toMatchObject([{ status: 'fail' }])
  expect(await run(parts, source, ['--classic'])).toMatchObject([{ status: 'pass' }])
})
