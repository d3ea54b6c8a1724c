// Times the same tool calls in `claude -p` and in hookchain, from an outermost mod in each.
import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify } from 'node:util'
import { createEngine } from 'hookchain'
import { sendReply } from '../test/support/model-replies.js'
import { ENV, folder, median, modFolder, reference } from './support.js'

const WARM_UP_CALLS = 5
const CALL = { tool: 'Bash', input: { command: 'ls -la' } }
/** The last call, which shows that the guards were at work. No call is ever run. */
const FORBIDDEN = { tool: 'Bash', input: { command: 'git push --force origin main' } }

/** It times `next(e)`, and answers for the tool so that only the hooks are timed. */
function timer(log) {
  return modFolder(
    'timer',
    `export function register(on) {
      const calls = []
      on('tool.call', async ($, e, next) => {
        const start = performance.now()
        const result = await next(e)
        calls.push({ ms: performance.now() - start, isRefused: Boolean(result.deny || result.isError) })
        await $.fs.write(${JSON.stringify(log)}, JSON.stringify(calls))
        return result
      })
      on('tool.run', () => ({ result: { stdout: '', stderr: '', interrupted: false } }))
    }`,
  )
}

/** Runs `claude -p` against a model that replies with `calls`, each after `beforeReply`. */
async function driveReference(plugins, calls, beforeReply) {
  let serial = 0
  const server = createServer(async (request, response) => {
    const body = await json(request).catch(() => ({}))
    const call = body.tools?.length ? calls[serial++] : undefined
    if (call) await beforeReply(call)
    sendReply(response, body, call ?? 'Done.', serial)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const env = {
    ...ENV,
    HOME: folder(),
    ANTHROPIC_BASE_URL: `http://127.0.0.1:${server.address().port}`,
    ANTHROPIC_API_KEY: 'not-a-real-key',
  }
  const flags = ['--permission-mode', 'default', '--allowedTools', 'Bash']
  const args = ['-p', 'Go.', ...flags, ...plugins.flatMap(plugin => ['--plugin-dir', plugin])]
  const running = promisify(execFile)('claude', args, { env, cwd: folder() })
  running.child.stdin.end()
  await running.finally(() => server.close())
}

/**
 * The median milliseconds of a tool call under `plugins`. The two engines take turns, call by call, so that noise
 * falls on both alike, with `pauseMs` after each.
 */
export async function timeToolCalls(plugins, { count, pauseMs }) {
  const calls = [...Array(WARM_UP_CALLS + count).fill(CALL), FORBIDDEN]
  const [ourLog, theirLog] = [folder(), folder()].map(each => join(each, 'calls.json'))
  const engine = await createEngine({
    plugins: [timer(ourLog), ...plugins],
    dataDir: folder(),
    onProblem() {},
  })
  const session = await engine.startSession({ cwd: folder(), env: { ...ENV, HOME: folder() } })
  async function callHere(call) {
    await sleep(pauseMs)
    await session.callTool(call, () => {})
    await sleep(pauseMs)
  }
  try {
    await session.submitPrompt('Go.')
    if (reference) await driveReference([timer(theirLog), ...plugins], calls, callHere)
    else for (const call of calls) await callHere(call)
  } finally {
    await engine.close()
  }

  const [ours, theirs] = (reference ? [ourLog, theirLog] : [ourLog]).map(log => JSON.parse(readFileSync(log)))
  const verdicts = timed => timed.map(({ isRefused }) => isRefused).join()
  if (theirs && verdicts(ours) !== verdicts(theirs))
    throw new Error(`The engines disagree under ${plugins}:\n${verdicts(ours)}\n${verdicts(theirs)}`)
  const typical = timed => timed && median(timed.slice(WARM_UP_CALLS, -1).map(({ ms }) => ms))
  return { ours: typical(ours), theirs: typical(theirs), refusesForbidden: ours.at(-1).isRefused }
}

/** What the plugins behind `timed` add to `bare`, as part of a row. */
export function added(timed, bare) {
  return { unit: 'ms', ours: timed.ours - bare.ours, theirs: timed.theirs && timed.theirs - bare.theirs }
}

/** A plugin with one handler at PreToolUse. */
export function guardFolder(name, handler, files) {
  return folder({
    '.claude-plugin/plugin.json': { name },
    'hooks/hooks.json': { hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [handler] }] } },
    ...files,
  })
}
