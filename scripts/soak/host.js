import { createHash } from 'node:crypto'
import { readdirSync, writeSync } from 'node:fs'
import { join } from 'node:path'
import { setImmediate as yielding } from 'node:timers/promises'
import { createEngine } from 'hookchain'
import { Client } from './client.js'
import { calls, faults, insist, problems, sessions, violations } from './ledger.js'
import { children } from './processes.js'
import { CALLS, FAULTS } from './work.js'

const HEARTBEAT_FD = 3
const BATCHES_PER_SESSION = 100

const { scratch, disk, ...plan } = JSON.parse(process.argv[2])
const plugins = join(scratch, 'plugins')

/** A die for one step, whose throws depend only on the seed and on that step. */
function dieFor(step) {
  let throws = 0
  return sides =>
    createHash('sha1').update(`${plan.seed} ${step} ${throws++}`).digest().readUInt32LE() % sides
}

const deckOf = table => Object.entries(table).flatMap(([name, [weight]]) => Array(weight).fill(name))
const decks = { calls: deckOf(CALLS), faults: deckOf(FAULTS) }
const draw = (deck, roll) => deck[roll(deck.length)]

let callsMade = 0
let faultsMade = 0

async function takeStep(client) {
  const roll = dieFor(callsMade++)
  const work = [CALLS[draw(decks.calls, roll)][1](client, roll)]
  while (faultsMade < Math.floor((callsMade * plan.faults) / plan.calls)) {
    // Each kind comes once first, so that a short run has them all.
    const name = Object.keys(FAULTS)[faultsMade++] ?? draw(decks.faults, roll)
    faults.add(name)
    work.push(FAULTS[name][1](client, roll, { plugins, disk }))
  }
  await Promise.all(work)
}

async function serve(client) {
  const roll = dieFor(client.name)
  await client.restart()
  while (callsMade < plan.calls) {
    const parallel = Math.min(1 + roll(4), plan.calls - callsMade)
    await Promise.all(Array.from({ length: parallel }, () => takeStep(client)))
    if (roll(BATCHES_PER_SESSION) === 0) await client.restart()
  }
}

setInterval(() => writeSync(HEARTBEAT_FD, '.'), 1000).unref()
const engine = await createEngine({
  plugins: ['chaos', 'strict', 'guard', 'tenant'].map(name => join(plugins, name)),
  failClosed: ['strict'],
  dataDir: join(disk, 'data'),
  sandboxMemoryBytes: 384 * 2 ** 20,
  // A check that takes time leaves room for a fault between the hooks and the tool.
  host: { checkPermission: () => yielding({ decision: 'allow' }) },
  onProblem: ({ code, plugin }) =>
    problems.add(code === 'sandbox-crashed' ? `${code} by ${plugin || 'nobody'}` : code),
})
const names = Array.from({ length: plan.sessions }, (_, at) => `tenant-${at}`)
await Promise.all(names.map(name => serve(new Client(engine, name, scratch))))
await engine.close()

const files = readdirSync(disk).filter(name => name !== 'data')
insist(children().length === 0, 'a process outlived the engine', children())
insist(files.length === 0, 'a temporary file outlived the engine', files)
console.log(`Tool calls: ${calls}\nFaults: ${faults}\nSessions: ${sessions}\nProblems reported: ${problems}`)
console.log(`Violations: ${violations}`)
console.log(
  `Took ${Math.round(performance.now() / 1000)} s. The host peaked at ${process.resourceUsage().maxRSS >> 10} MB.`,
)
process.exitCode = violations.total > 0 ? 1 : 0
