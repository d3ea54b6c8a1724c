import { execFileSync } from 'node:child_process'
import { createEngine } from 'hookchain'
import { ENV, folder, median, modFolder, NODE_START, raceCommands } from '../support.js'

const SOURCE = `export const register = on => {
  let calls = 0
  on('session.start', ($, e, next) => next(e))
  on('tool.call', { tool: 'Bash' }, ($, e, next) => (++calls < 0 ? { deny: 'No.' } : next(e)))
}`

/** The resident megabytes of this process and its sandbox. */
function residentMb() {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss='], { encoding: 'utf8' }).trim().split('\n')
  const ours = rows
    .map(row => row.trim().split(/\s+/).map(Number))
    .filter(ids => ids.slice(0, 2).includes(process.pid))
  return ours.reduce((sum, [, , kilobytes]) => sum + kilobytes, 0) / 1024
}

async function withEngine(work) {
  const engine = await createEngine({
    plugins: ['a', 'b', 'c'].map(name => modFolder(name, SOURCE)),
    dataDir: folder(),
  })
  const cwd = folder()
  const result = await work(() => engine.startSession({ cwd, env: ENV }))
  await engine.close()
  return result
}

/** Memory over the last fifth of `count` rounds, beside memory over the second fifth. */
async function growth(count, round) {
  const samples = []
  for (let done = 1; done <= count; done++) {
    await round()
    if (done % (count / 50) === 0) samples.push(residentMb())
  }
  return {
    unit: 'MB',
    ours: median(samples.slice(40)),
    theirs: median(samples.slice(10, 20)),
    against: 'early on',
    target: 0.9,
  }
}

const call = session => session.callTool({ tool: 'Bash', input: { command: 'ls' } }, () => 'ok')

export default async function* () {
  const { memory, startMs } = await withEngine(async start => {
    const times = []
    for (let count = 0; count < 1000; count++) {
      const began = performance.now()
      const session = await start()
      times.push(performance.now() - began)
      await call(session)
    }
    return { memory: residentMb(), startMs: median(times) }
  })
  const [nodeMs] = await raceCommands([NODE_START])
  yield {
    work: 'Starting a session of 3 mods',
    unit: 'ms',
    ours: startMs,
    theirs: nodeMs,
    against: '`node -e 0`',
    target: 2,
  }
  yield {
    work: '1,000 such sessions, live',
    unit: 'MB',
    ours: memory,
    theirs: 1024,
    against: 'the goal',
    target: 1,
  }

  const churned = await withEngine(start => growth(10_000, async () => (await start()).end()))
  yield { work: 'After 10,000 sessions opened and closed', ...churned }

  const called = await withEngine(async start => {
    const session = await start()
    return growth(50_000, () => Promise.all(Array.from({ length: 20 }, () => call(session))))
  })
  yield { work: 'After a million tool calls', ...called }
}
