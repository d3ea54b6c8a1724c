import { fileURLToPath } from 'node:url'
import { createEngine } from 'hookchain'
import { ENV, folder, HOOKCHAIN, median, modFolder, output, race, reference } from '../support.js'

const RUNS = 3
const TARGETS = { '1/small': 4, '10/small': 10, '50/small': 10, '1/tree': 5, '10/tree': 5, '50/tree': 5 }
const EVENTS = { small: 'small event', text: '100 KB of text', tree: '1,000 objects' }

/** The figures that a timing mod prints under each engine's test command, in microseconds. */
function timeMod(name) {
  const dir = fileURLToPath(new URL(`../${name}`, import.meta.url))
  const commands = [[...HOOKCHAIN, 'test', dir], ...(reference ? [['claude', 'plugin', 'test', dir]] : [])]
  const figures = {}
  for (let run = 0; run < RUNS; run++) {
    for (const [side, command] of commands.entries()) {
      for (const [, key, time] of output(command).matchAll(/^BENCH (\S+) (\S+)$/gm)) {
        figures[key] ??= [[], []]
        figures[key][side].push(Number(time))
      }
    }
  }
  return Object.entries(figures).map(([key, [ours, theirs]]) => ({
    key,
    ours: median(ours),
    theirs: median(theirs),
  }))
}

async function timeCallTool(input) {
  const source = "export const register = on => { on('tool.call', async ($, e, next) => next(e)) }"
  const plugins = Array.from({ length: 10 }, (_, at) => modFolder(`p${at}`, source))
  const engine = await createEngine({ plugins, dataDir: folder() })
  const session = await engine.startSession({ cwd: folder(), env: ENV })
  const [ms] = await race(
    [() => session.callTool({ tool: 'Bash', input }, () => 'ok')],
    input.rows ? 300 : 8000,
  )
  await engine.close()
  return ms * 1000
}

export default async function* () {
  const passing = timeMod('dispatch')
  for (const { key, ...times } of passing) {
    const [count, event] = key.split('/')
    yield {
      work: `Dispatch through ${count}, ${EVENTS[event]}`,
      unit: 'µs',
      ...times,
      target: TARGETS[key] ?? 2,
    }
  }
  for (const { key, ...times } of timeMod('hook-kinds')) {
    yield { work: `Dispatch through 10 that ${key.replaceAll('-', ' ')}`, unit: 'µs', ...times, target: 4 }
  }

  const rows = Array.from({ length: 1000 }, (_, id) => ({ id, name: `row${id}`, text: 'y'.repeat(60) }))
  for (const [event, input] of Object.entries({
    small: { command: 'ls -la', description: 'list' },
    tree: { rows },
  })) {
    const { theirs } = passing.find(({ key }) => key === `10/${event}`)
    const work = `\`callTool\` through 10, ${EVENTS[event]}`
    yield { work, unit: 'µs', ours: await timeCallTool(input), theirs, target: 2 }
  }
}
