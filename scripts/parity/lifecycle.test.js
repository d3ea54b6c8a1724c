// Drives one scripted turn through the `claude` on PATH and through hookchain, with the same mod and handlers.
import { execFile } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { startSession } from '../../test/support/engine.ts'
import { startModelServer } from '../../test/support/model-server.ts'
import { commands, makeFolder, makePlugin, prints } from '../../test/support/project.ts'

const PROMPT = 'Make the file.'
const ANSWER = 'Done.'
const CALL = { tool: 'Bash', input: { command: 'touch made && echo made' } }
/** What Claude Code's Bash returns for that command. */
const RESULT = { stdout: 'made', stderr: '', interrupted: false, isImage: false, noOutputExpected: false }

const CLASSIC = [
  'SessionStart',
  'UserPromptSubmit',
  'PreToolUse',
  'PermissionRequest',
  'PostToolUse',
  'PostToolBatch',
  'Stop',
  'SessionEnd',
]
const LIFECYCLE = [
  'session.start',
  'prompt.submit',
  'turn.start',
  'tool.call',
  'tool.check',
  'tool.run',
  'turn.complete',
  'session.end',
]

/** Both engines send these, each with values of its own. */
const VOLATILE = [
  'session_id',
  'transcript_path',
  'cwd',
  'prompt_id',
  'tool_use_id',
  'duration_ms',
  'permission_suggestions',
]
/** These describe Claude Code's own model and requests, which hookchain knows nothing of. */
const HOSTS_OWN = ['model', 'effort', 'context_window']

/** A plugin that logs each event that its mod enters or leaves, and each handler's stdin. */
function makeLogger(log) {
  const approve = prints({
    hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: { behavior: 'allow' } },
  })
  const handler = event => `cat >> '${log}'${event === 'PermissionRequest' ? `; ${approve}` : ''}`
  const events = [...LIFECYCLE, ...CLASSIC.map(event => `classic.${event}`)]
  return makePlugin('logger', {
    hooks: Object.fromEntries(CLASSIC.map(event => [event, commands(handler(event))])),
    register: `
      const write = ($, line) => $.process.run(['sh', '-c', 'echo "$1" >> "$0"', ${JSON.stringify(log)}, JSON.stringify(line)])
      async function log($, e, next) {
        await write($, 'enter ' + next.event)
        const result = await next(e)
        // Claude Code does not wait for turn.start, so its end has no fixed place.
        if (next.event !== 'turn.start') await write($, 'leave ' + next.event)
        return result
      }
      export function register(on) { ${events.map(event => `on('${event}', log)`).join('; ')} }`,
  })
}

async function underClaudeCode(plugin) {
  const { url } = await startModelServer(CALL, ANSWER)
  const env = {
    PATH: process.env.PATH,
    HOME: makeFolder(),
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: 'not-a-real-key',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  }
  const args = ['-p', PROMPT, '--permission-mode', 'default', '--plugin-dir', plugin]
  const running = promisify(execFile)('claude', args, { env, cwd: makeFolder(), timeout: 50_000 })
  running.child.stdin.end()
  await running
}

async function underHookchain(plugin) {
  const { session } = await startSession({
    plugins: [plugin],
    host: { checkPermission: () => ({ decision: 'ask' }) },
  })
  await session.submitPrompt(PROMPT)
  await session.callTool(CALL, () => RESULT)
  await session.finishToolBatch()
  await session.finishTurn(ANSWER)
  await session.end()
}

async function logOf(engine) {
  const log = join(makeFolder(), 'log')
  await engine(makeLogger(log))
  const comparable = (key, value) =>
    HOSTS_OWN.includes(key) ? undefined : VOLATILE.includes(key) ? typeof value : value
  return readFileSync(log, 'utf8')
    .trim()
    .split('\n')
    .map(line => JSON.parse(line, comparable))
}

test("the order of hooks and the handlers' stdin agree", async () => {
  const theirs = await logOf(underClaudeCode)
  expect(theirs.flatMap(line => line.hook_event_name ?? [])).toEqual(CLASSIC)
  expect(await logOf(underHookchain)).toEqual(theirs)
})
