import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createServer, request } from 'node:http'
import { createEngine } from 'hookchain'
import { ENV, folder, race } from '../support.js'
import { added, guardFolder, timeToolCalls } from '../tool-calls.js'

const CALL = { tool_name: 'Bash', tool_input: { command: 'ls -la' }, tool_use_id: 'toolu_1' }
const STDIN = JSON.stringify(CALL)
const cwd = folder()

/** Microseconds for one PreToolUse through `groups`, and for `floor`, which does the same work bare. */
async function beside(groups, floor, rounds) {
  const engine = await createEngine({ settings: { hooks: { PreToolUse: groups } }, dataDir: folder() })
  const session = await engine.startSession({ cwd, env: ENV })
  const [ours, theirs] = await race([() => session.dispatch('PreToolUse', CALL), floor], rounds)
  await engine.close()
  return { unit: 'µs', ours: ours * 1000, theirs: theirs * 1000 }
}

function spawnBare(command) {
  const child = spawn('/bin/sh', ['-c', command], { cwd, env: ENV })
  child.stdin.on('error', () => {}).end(STDIN)
  return once(child, 'close')
}

function postBare(url) {
  return new Promise(resolve => {
    request(url, { method: 'POST' }, response => response.resume().on('end', resolve)).end(STDIN)
  })
}

export default async function* () {
  const unmatched = Array.from({ length: 500 }, (_, at) => ({
    matcher: at % 2 ? `Tool${at}` : `^mcp__server${at}__.*`,
    hooks: [{ type: 'command', command: 'true' }],
  }))
  // Not in turns: a fork slows whatever runs next, and this work has none.
  const { ours } = await beside(unmatched, () => {}, 4000)
  const [shellMs] = await race([() => spawnBare('true')], 200)
  const work = 'An event that matches none of 500 handlers'
  yield { work, unit: 'µs', ours, theirs: shellMs * 1000, against: 'one `sh`', target: 100 }

  for (const count of [1, 10]) {
    // Equal commands would run only once.
    const commands = Array.from({ length: count }, (_, at) => `true ${at}`)
    const hooks = commands.map(command => ({ type: 'command', command }))
    const times = await beside([{ hooks }], () => Promise.all(commands.map(spawnBare)), 1000 / count)
    yield { work: `\`true\` handlers, ${count}`, ...times, against: 'bare spawns', target: 1 / 1.15 }
  }

  const server = createServer((incoming, response) => incoming.resume().on('end', () => response.end('{}')))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${server.address().port}`
  const posting = await beside([{ hooks: [{ type: 'http', url }] }], () => postBare(url), 1000)
  yield { work: 'One `http` handler', ...posting, against: 'a bare POST' }

  const pace = { count: 200, pauseMs: 5 }
  const guarded = await timeToolCalls([guardFolder('posts', { type: 'http', url })], pace)
  const bare = await timeToolCalls([], pace)
  server.close()
  yield { work: 'Added to a tool call by one `http` handler', ...added(guarded, bare), target: 1 }
}
