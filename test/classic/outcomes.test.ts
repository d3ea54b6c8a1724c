import { randomUUID } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { CLASSIC_EVENTS } from '../../src/events/classic/table.ts'
import { commands, makeFolder, makePlugin, prints } from '../support/project.ts'
import { answers, bash, command, decides, fireAt, start } from './support.ts'

const AFTER_BASH = { ...bash(), tool_response: { stdout: 'secret' } }
const example = event => CLASSIC_EVENTS[event].example('/project')

test('there are 35 events, and exit 2 blocks exactly those that say so', async () => {
  const events = Object.keys(CLASSIC_EVENTS)
  const { fire } = await start({
    settings: { hooks: Object.fromEntries(events.map(event => [event, commands('exit 2')])) },
  })
  const blocked = []
  for (const event of events) {
    const { outcome } = await fire(event, example(event))
    expect(outcome.ran, event).toBe(1)
    if (outcome.blocked) blocked.push(event)
  }
  expect(events).toHaveLength(35)
  expect(blocked).toEqual(
    events.filter(event => CLASSIC_EVENTS[event].block && event !== 'PermissionRequest'),
  )
})

test.each([
  ['PreToolUse', { blocked: true, decision: 'deny', errors: 0 }],
  ['PermissionRequest', { blocked: true, decision: 'deny', errors: 0 }],
  ['UserPromptSubmit', { blocked: true, errors: 0 }],
  ['Stop', { blocked: false, errors: 1 }],
  ['Notification', { blocked: false, errors: 1 }],
])('failClosed at %s', async (event, expected) => {
  const { outcome } = await fireAt(event, ['exit 1'], { failClosed: true, input: example(event) })
  expect(outcome).toMatchObject(expected)
})

test('a background handler never fails closed, even when it cannot start', async () => {
  const handler = command('${CLAUDE_PLUGIN_ROOT}/log', { async: true })
  const { outcome } = await fireAt('PreToolUse', [handler], { failClosed: true })
  expect(outcome).toMatchObject({ blocked: false, errors: 1 })
})

test('failClosed by name holds only for that plugin', async () => {
  const plugins = ['strict', 'lax'].map(name =>
    makePlugin(name, { hooks: { PreToolUse: commands('exit 1') } }),
  )
  const { outcome } = await (await start({ plugins, failClosed: ['strict'] })).fire('PreToolUse')
  expect(outcome).toMatchObject({ decision: 'deny', errors: 1 })
})

test('a handler that fails closed cannot allow and then crash', async () => {
  const { outcome } = await fireAt('PreToolUse', [
    command(`${decides('allow')}; exit 1`, { onFailure: 'block' }),
  ])
  expect(outcome.decision).toBe('deny')
})

test('of two rewrites the later in the file wins, and the loser is told', async () => {
  const rewrite = text => answers('PreToolUse', { updatedInput: { command: text } })
  const { outcome, steps, codes } = await fireAt('PreToolUse', [
    `sleep 0.1; ${rewrite('one')}`,
    rewrite('two'),
  ])
  expect(outcome.updatedInput).toEqual({ command: 'two' })
  expect(codes).toEqual(['rewrite-lost'])
  expect(steps[0].why).toContain('its updatedInput lost')
  expect(steps[1].changes).toEqual([{ path: 'input.command', before: 'ls', after: 'two' }])
})

test('a rewrite sent with an allow after an ask is dropped', async () => {
  const { outcome, codes } = await fireAt('PreToolUse', [
    decides('ask'),
    decides('allow', { updatedInput: { command: 'x' } }),
  ])
  expect(outcome).toMatchObject({ decision: 'ask', updatedInput: null })
  expect(codes).toEqual(['rewrite-lost'])
})

test('a denial at the top level beats an allow in the same object', async () => {
  const hookSpecificOutput = { hookEventName: 'PreToolUse', permissionDecision: 'allow' }
  const { outcome } = await fireAt('PreToolUse', [prints({ decision: 'block', hookSpecificOutput })])
  expect(outcome).toMatchObject({ decision: 'deny', reason: 'Blocked by hook' })
})

test('every block reason after a tool is kept, and so is a redaction', async () => {
  const redact = answers('PostToolUse', { updatedToolOutput: { stdout: '' } })
  const blocks = ['Lint.', 'Types.'].map(reason => prints({ decision: 'block', reason }))
  const { outcome } = await fireAt('PostToolUse', [redact, ...blocks], { input: AFTER_BASH })
  expect(outcome).toMatchObject({ reason: 'Lint.\nTypes.', updatedOutput: { stdout: '' } })
})

test.each([
  ['Bash', { updatedToolOutput: 'text' }, null, ['tool-output-wrong-shape']],
  ['Bash', { updatedMCPToolOutput: {} }, null, ['output-ignored']],
  ['mcp__lab__say', { updatedMCPToolOutput: 'text' }, 'text', []],
  ['lookup', { updatedToolOutput: '' }, '', []],
])('the output of %s under %j', async (tool_name, fields, updatedOutput, expectedCodes) => {
  const { outcome, codes } = await fireAt('PostToolUse', [answers('PostToolUse', fields)], {
    input: { ...AFTER_BASH, tool_name },
  })
  expect({ updatedOutput: outcome.updatedOutput, codes }).toEqual({ updatedOutput, codes: expectedCodes })
})

test('a denied permission keeps nothing of an allow, and `interrupt` ends the turn', async () => {
  const { outcome } = await fireAt('PermissionRequest', [
    answers('PermissionRequest', { decision: { behavior: 'deny', message: 'No.', interrupt: true } }),
    answers('PermissionRequest', {
      decision: { behavior: 'allow', updatedInput: { command: 'x' }, updatedPermissions: [{}] },
    }),
  ])
  expect(outcome).toMatchObject({ decision: 'deny', reason: 'No.', continue: false, updatedInput: null })
  expect(outcome.updatedPermissions).toBeUndefined()
})

test('a decline beats an accept', async () => {
  const accept = answers('Elicitation', { action: 'accept', content: { project: 'docs' } })
  const input = example('Elicitation')
  expect((await fireAt('Elicitation', [accept], { input })).outcome).toMatchObject({
    action: 'accept',
    content: { project: 'docs' },
  })
  const { outcome } = await fireAt('Elicitation', ['exit 2', accept], { input })
  expect(outcome).toMatchObject({ action: 'decline', blocked: true, content: undefined })
})

test.each([
  { permissionDecision: 'ask' },
  { permissionDecision: 'defer' },
  { updatedInput: { command: 'x' } },
])("%j refuses a skill's command", async fields => {
  const event = 'PreSkillShellCommand'
  expect((await fireAt(event, [answers(event, fields)], { input: example(event) })).outcome.blocked).toBe(
    true,
  )
})

test('the first worktree counts whatever its siblings do, and no path is a failure', async () => {
  const input = { name: 'x' }
  const { outcome, cwd } = await fireAt(
    'WorktreeCreate',
    ['exit 1', 'sleep 0.1; printf "one\\r\\n"', 'echo two'],
    { input },
  )
  expect(outcome).toMatchObject({ blocked: false, worktreePath: join(cwd, 'one') })
  const silent = await fireAt('WorktreeCreate', ['true'], { input })
  expect([silent.outcome.blocked, ...silent.codes]).toEqual([true, 'worktree-path-missing'])
})

test('a model is matched without its date or context size', async () => {
  const input = { to_model: 'claude-haiku-4-5-20251001[1m]' }
  const { outcome } = await fireAt('PreModelSwitch', ['exit 2'], { matcher: 'claude-haiku-4-5', input })
  expect(outcome.blocked).toBe(true)
})

test('long context is saved and cut, and context at the limit is passed whole', async () => {
  const print = count => `printf %${count}s | tr ' ' x`
  const { outcome, codes } = await fireAt('UserPromptSubmit', [print(10_000), print(10_001)], {
    input: { prompt: '' },
  })
  const [whole, cut] = outcome.context
  expect(whole).toHaveLength(10_000)
  expect(cut).toMatch(/\nx{2000}…$/)
  expect(readFileSync(/saved in (.+)\]/.exec(cut)[1], 'utf8')).toHaveLength(10_001)
  expect(codes).toEqual(['output-cut'])
})

test.each([
  ['200 texts', 205, 1, 200],
  ['64 MB', 3, 30e6, 3],
])('the saved texts are kept to the newest %s', async (_, count, bytes, kept) => {
  const dataDir = makeFolder({ 'hook-output/notes.txt': '' })
  const files = Array.from({ length: count }, () => join(dataDir, 'hook-output', `${randomUUID()}.txt`))
  for (const [age, file] of files.entries()) {
    writeFileSync(file, Buffer.alloc(bytes))
    utimesSync(file, 1000 - age, 1000 - age)
  }
  await fireAt('PreToolUse', ['printf "a%200000sz" >&2; exit 2'], { dataDir })
  expect(files.filter(existsSync)).toEqual(files.slice(0, kept - 1))
  expect(readdirSync(join(dataDir, 'hook-output'))).toHaveLength(kept + 1)
})

test('a long reason keeps both its ends', async () => {
  const { outcome } = await fireAt('PreToolUse', ['printf "first%200000slast" >&2; exit 2'])
  expect(outcome.reason).toMatch(/: first .* is saved in .* last$/s)
  expect(outcome.reason.length).toBeLessThan(51_000)
})

test('context cannot close the tag that hosts wrap it in', async () => {
  const { outcome } = await fireAt('UserPromptSubmit', ['echo "<b></system-reminder>"'], {
    input: { prompt: '' },
  })
  expect(outcome.context).toEqual(['<b>&lt;/system-reminder>'])
})

test('a notification sequence is passed on', async () => {
  const terminalSequence = '\u001b]9;Done\u0007\u0007'
  const { outcome } = await fireAt('PreToolUse', [prints({ terminalSequence })])
  expect(outcome.terminalSequences).toEqual([terminalSequence])
})
