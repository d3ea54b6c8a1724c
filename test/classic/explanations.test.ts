import { join } from 'node:path'
import { expect, test } from 'vitest'
import { makeFolder, prints } from '../support/project.ts'
import { answers, bash, command, decides, fireAt, start } from './support.ts'

test.each([
  ['bash', 'Bash', 'matcher-wrong-case', 'matcher `bash` does not equal `Bash`'],
  ['Edit Write', 'Write', 'matcher-space-separated', 'a space does not separate names'],
  ['mcp__lab', 'mcp__lab__say', 'matcher-server-prefix', 'a plain name is not a prefix'],
  ['Bash(git *)', 'Bash', 'matcher-is-rule', 'is a permission rule'],
  ['Bash(*)', 'Bash', 'matcher-is-rule', 'is a permission rule'],
  ['*.ts', 'Write', 'matcher-invalid', 'is not a valid regular expression'],
  ['Edit|Write', 'Bash', undefined, 'matcher `Edit|Write` does not list `Bash`'],
])('the matcher %s at %s', async (matcher, tool_name, code, why) => {
  const { step, codes, outcome } = await fireAt('PreToolUse', ['exit 2'], {
    matcher,
    input: { tool_name, tool_input: {} },
  })
  expect(step).toMatchObject({ outcome: 'unmatched', why: expect.stringContaining(why) })
  expect(codes).toEqual(code ? [code] : [])
  expect(outcome).toMatchObject({ ran: 0, errors: 0 })
})

test.each([
  [
    'output-not-json',
    `echo Welcome; ${decides('deny')}`,
    'text before the JSON made it plain text, so its denial was not read',
  ],
  ['output-not-json', `echo 'Checking {a}'; ${decides('deny')}`, 'text before the JSON'],
  [
    'output-not-json',
    `${prints({ decision: 'block' })}; echo; echo Done`,
    'text after the JSON made it plain text, so its block',
  ],
  ['output-on-stderr', `${decides('deny')} >&2`, 'its JSON went to stderr, so its denial was not read'],
  [
    'output-misplaced',
    prints({ permissionDecision: 'deny' }),
    'permissionDecision sits outside hookSpecificOutput, where nobody reads it',
  ],
  [
    'output-ignored',
    answers('PreToolUse', { decision: 'block' }),
    '`decision` in hookSpecificOutput is not read',
  ],
  [
    'output-ignored',
    prints({ terminalSequence: '\u001b]52;c;eA==\u0007' }),
    'its terminalSequence was dropped',
  ],
  ['output-unknown-field', prints({ block: true }), 'nothing reads `block`'],
  ['output-text-dropped', 'printf "\\033[2JBlocked"', 'plain stdout goes nowhere at this event:  [2JBlocked'],
  ['inner-command-not-found', 'no-such-jq . | cat', 'it exited 0, but a command in it was not found'],
  ['exit-ignored', 'echo {}; exit 1', 'exit 1 does not block; exit 2 does'],
  [
    'input-fields-dropped',
    answers('PreToolUse', { updatedInput: { cmd: 'ls' } }),
    'updatedInput drops `command`',
  ],
  ['rule-invalid', command('exit 2', { if: 'Bash|Edit' }), 'is not one `Tool` or `Tool(pattern)`'],
  ['rule-invalid', command('exit 2', { if: 'bash(ls *)' }), 'is not for `Bash`'],
])('%s is explained and is no error (%#)', async (code, handler, why) => {
  const { step, codes, outcome } = await fireAt('PreToolUse', [handler])
  expect(step.why).toContain(why)
  expect(codes).toEqual([code])
  expect(outcome).toMatchObject({ blocked: false, errors: 0 })
})

test.each([
  ['exit-does-not-block', 'echo No. >&2; exit 1', 'exit 1 does not block; exit 2 does (stderr: No.)'],
  ['output-invalid-json', `echo {}; ${decides('deny')}`, 'it printed several JSON objects'],
  ['output-wrong-type', prints({ decision: 'deny' }), 'the field `decision` must be "block" or "approve"'],
  ['output-wrong-type', decides('block'), 'the field `permissionDecision` must be'],
  ['output-wrong-type', answers('PreToolUse', { updatedInput: [] }), '`updatedInput`'],
  ['output-wrong-event', answers('Stop', {}), 'hookSpecificOutput names `Stop`'],
  ['output-too-large', `echo '{"a":${'['.repeat(5000)}${']'.repeat(5000)}}'`, 'limit of 1000'],
])('%s is an error, and a denial under failClosed (%#)', async (code, handler, why) => {
  const { step, codes, outcome } = await fireAt('PreToolUse', [handler])
  expect(step).toMatchObject({ outcome: 'crashed', why: expect.stringContaining(why) })
  expect(codes).toEqual([code])
  expect(outcome).toMatchObject({ blocked: false, errors: 1 })

  const closed = await fireAt('PreToolUse', [handler], { failClosed: true })
  expect(closed.outcome).toMatchObject({ decision: 'deny', errors: 0 })
  expect(closed.step.why).toMatch(/it fails closed, so this blocks$/)
})

test('a script that passes its stdin on has done nothing wrong', async () => {
  const { step, codes } = await fireAt('PreToolUse', ['cat'])
  expect([step.outcome, ...codes]).toEqual(['passed'])
})

test.runIf(process.platform === 'linux')(
  'a guard that read nothing from /dev/stdin is pointed out',
  async () => {
    const { codes } = await fireAt('PreToolUse', ['if cat /dev/stdin | grep -q ls; then exit 2; fi'])
    expect(codes).toEqual(['stream-opened-by-path'])
  },
)

test("a secret in a handler's stderr stays out of the reports", async () => {
  const { step, problems } = await fireAt('PreToolUse', ['echo "Refused: API_KEY=made-up-value" >&2; exit 1'])
  expect(step.why).toContain('Refused: API_KEY=')
  expect(JSON.stringify([step, problems])).not.toContain('made-up-value')
})

test('a missing script that blocks by accident is pointed out', async () => {
  const { outcome, codes } = await fireAt('PreToolUse', ['echo "guard.py: No such file" >&2; exit 2'])
  expect(outcome.blocked).toBe(true)
  expect(codes).toEqual(['blocked-by-missing-file'])
})

test("a step has the handler's line, and a matcher's problem the matcher's", async () => {
  const text =
    '{ "hooks": { "PreToolUse": [{\n"matcher": "bash",\n"hooks": [\n{ "type": "command", "command": "true" }] }] } }'
  const file = join(makeFolder({ 'settings.json': text }), 'settings.json')
  const { step, problems } = await (await start({ settings: file })).fire('PreToolUse')
  expect(step).toMatchObject({ kind: 'classic', event: 'classic.PreToolUse', file, line: 4 })
  expect(problems).toMatchObject([{ file, line: 2, fix: 'Write `Bash`: names are case-sensitive.' }])
})

test('traps are reported when nobody keeps records', async () => {
  const settings = { hooks: { PreToolUse: [{ matcher: 'bash', hooks: [command('exit 2')] }] } }
  const { session, problems } = await start({ settings, onRecord: undefined })
  await session.dispatch('PreToolUse', bash())
  expect(problems).toMatchObject([{ code: 'matcher-wrong-case' }])
})

test('a handler that is switched off says by what', async () => {
  const { step } = await fireAt('PreToolUse', ['exit 2'], { settings: { disableAllHooks: true } })
  expect(step).toMatchObject({ outcome: 'skipped', why: expect.stringContaining('disableAllHooks') })
})

test('a matcher that backtracks without end runs its handler, but grants nothing', async () => {
  const input = { tool_name: `${'a'.repeat(60)}!`, tool_input: {} }
  const { outcome, codes } = await fireAt('PreToolUse', [decides('allow')], { matcher: '^(a+)+$', input })
  expect(outcome).toMatchObject({ ran: 1, decision: null })
  expect(codes).toEqual(['allow-not-counted', 'pattern-too-slow'])
})
