import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { anthropicModel } from 'hookchain'
import { describe, expect, test } from 'vitest'
import { startModelServer } from '../support/model-server.ts'
import { makeFolder } from '../support/project.ts'
import { bash, fireAt, startWith } from './support.ts'

const REFUSAL = { ok: false, reason: 'Too risky.' }
const prompt = fields => ({ type: 'prompt', prompt: 'Is it safe?', ...fields })
const AGENT = { type: 'agent', prompt: 'Are the tests there?' }
const verdict = input => ({ tool: 'StructuredOutput', input })

async function scripted(...replies) {
  const { url, requests } = await startModelServer(...replies)
  return { requests, host: { model: anthropicModel({ apiKey: 'made-up', baseURL: url }) } }
}

test.each([prompt(), AGENT])('with no model, a $type handler fails visibly', async handler => {
  const { outcome, step, codes } = await fireAt('PreToolUse', [handler])
  expect([step.outcome, outcome.errors, ...codes]).toEqual(['did-not-start', 1, 'model-missing'])
})

describe('prompt', () => {
  test('sends one request with the event in it, and an ok grants nothing', async () => {
    const { host, requests } = await scripted('{"ok":true}')
    const handler = prompt({ prompt: 'Judge $ARGUMENTS now.', model: 'sonnet' })
    const { outcome } = await fireAt('PreToolUse', [handler], { host, input: bash("echo $& $'") })
    expect(outcome).toMatchObject({ ran: 1, decision: null, errors: 0 })
    expect(requests).toMatchObject([{ model: expect.stringMatching(/^claude-sonnet/) }])
    expect(JSON.stringify(requests[0].headers)).toContain('made-up')
    expect(requests[0].tools).toBeUndefined()
    expect(JSON.parse(requests[0].messages[0].content.slice(6, -5)).tool_input.command).toBe("echo $& $'")
  })

  test.each([
    ['PreToolUse', {}, REFUSAL, { decision: 'deny', reason: 'Too risky.', continue: false }],
    ['PreToolUse', { continueOnBlock: true }, REFUSAL, { decision: 'deny', continue: true }],
    ['PermissionRequest', {}, REFUSAL, { decision: null, continue: true }],
    ['Stop', {}, REFUSAL, { blocked: true, continue: true }],
    ['Stop', {}, { ...REFUSAL, impossible: true }, { blocked: false, errors: 0 }],
  ])('at %s with %j, the reply %j', async (event, fields, reply, expected) => {
    const { host } = await scripted(`\`\`\`json\n${JSON.stringify(reply)}\n\`\`\``)
    expect((await fireAt(event, [prompt(fields)], { host })).outcome).toMatchObject(expected)
  })

  test('at Stop it sees the conversation', async () => {
    const { host, requests } = await scripted('{"ok":true}')
    const { session } = await startWith('Stop', [prompt()], { host })
    await session.submitPrompt('Rename the parser.')
    await session.finishTurn('Renamed.')
    expect(requests[0].messages[0].content).toMatch(
      /Rename the parser.*Is it safe\?.*"hook_event_name":"Stop"/s,
    )
  })

  test.each([
    [['DENY'], ['model-reply-unreadable']],
    [['{"ok":"false"}'], ['model-reply-unreadable']],
    [[{ status: 401 }], ['model-failed']],
    [[{ status: 529 }, '{"ok":true}'], []],
  ])('the replies %j give the problems %j', async (replies, expected) => {
    const { host } = await scripted(...replies)
    expect((await fireAt('PreToolUse', [prompt()], { host })).codes).toEqual(expected)
  })

  test('a model that ignores its signal still times out', async () => {
    let signal = null
    const model = request => new Promise(() => (signal = request.signal))
    const { step } = await fireAt('PreToolUse', [prompt({ timeout: 0.05 })], { host: { model } })
    expect([step.outcome, signal.aborted]).toEqual(['timed-out', true])
  })

  test('at most 12 run at once', async () => {
    let running = 0
    let most = 0
    async function model() {
      most = Math.max(most, ++running)
      await new Promise(setImmediate)
      running--
      return { content: [{ type: 'text', text: '{"ok":true}' }] }
    }
    const { outcome } = await fireAt('PreToolUse', Array(30).fill(prompt()), { host: { model } })
    expect({ most, ran: outcome.ran, errors: outcome.errors }).toEqual({ most: 12, ran: 30, errors: 0 })
  })
})

describe('agent', () => {
  const resultsIn = requests => requests.slice(1).map(request => request.messages.at(-1).content[0])

  test('looks around with read-only tools, and its refusal leaves the turn going', async () => {
    const cwd = makeFolder({
      'src/a.ts': 'one\r\nTODO two\r\n',
      'src/b.md': 'TODO',
      'node_modules/c.ts': 'TODO',
    })
    const { host, requests } = await scripted(
      { tool: 'Glob', input: { pattern: '**/*.ts' } },
      { tool: 'Grep', input: { pattern: 'TO+DO', glob: '*.ts' } },
      { tool: 'Read', input: { file_path: 'src/a.ts', offset: 2, limit: 1 } },
      verdict(REFUSAL),
    )
    const { outcome } = await fireAt('PreToolUse', [AGENT], { host, session: { cwd } })
    const file = join(cwd, 'src/a.ts')
    expect(requests[0].tools.map(tool => tool.name)).toEqual(['Read', 'Glob', 'Grep', 'StructuredOutput'])
    expect(resultsIn(requests).map(result => result.content)).toEqual([
      file,
      `${file}:2:TODO two`,
      '2\tTODO two',
    ])
    expect(outcome).toMatchObject({ decision: 'deny', reason: 'Too risky.', continue: true })
  })

  test('cannot read outside the project, run a command or hang the host', async () => {
    const outside = makeFolder({ key: 'secret' })
    const cwd = makeFolder({ slow: `${'a'.repeat(60)}!` })
    symlinkSync(outside, join(cwd, 'link'))
    const { host, requests } = await scripted(
      { tool: 'Read', input: { file_path: join(outside, 'key') } },
      { tool: 'Read', input: { file_path: 'link/key' } },
      { tool: 'Grep', input: { pattern: '.', path: 'link' } },
      { tool: 'Grep', input: { pattern: '^(a+)+$' } },
      { tool: 'Bash', input: { command: 'ls' } },
      verdict({ ok: 'yes' }),
      { tool: 'Grep', input: { pattern: 'sec' } },
      verdict({ ok: true }),
    )
    const { outcome } = await fireAt('PreToolUse', [AGENT], { host, session: { cwd } })
    expect(resultsIn(requests).map(result => result.is_error ?? result.content)).toEqual([
      ...Array(6).fill(true),
      'No matches.',
    ])
    expect(outcome).toMatchObject({ blocked: false, errors: 0 })
  })

  test("uses the host's own tools", async () => {
    const { host, requests } = await scripted({ tool: 'Test', input: { name: 'a' } }, verdict({ ok: true }))
    const agentTools = [
      { name: 'Test', description: 'Runs a test.', inputSchema: {}, run: ({ name }) => `${name} passed` },
    ]
    await fireAt('PreToolUse', [AGENT], { host: { ...host, agentTools } })
    expect(resultsIn(requests)).toMatchObject([{ content: 'a passed' }])
  })

  test('gives up after 50 turns without a verdict', async () => {
    const { host, requests } = await scripted('Let me think.')
    const { codes } = await fireAt('PreToolUse', [AGENT], { host })
    expect([requests.length, ...codes]).toEqual([50, 'model-reply-unreadable'])
  })
})
