// Runs many sessions at once, with faults throughout, and checks that no guard or state is lost.
// `npm run soak -- --calls 5000 --faults 50 --seed 2`. The seed fixes the calls and faults, but not their timing.
// This process only watches: the host under test is ./host.js, so that its crash or hang can be seen.
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'
import { processes } from './processes.js'

const SILENT_MS = 30_000
const DEFAULTS = { calls: 100_000, faults: 1000, sessions: 24, seed: 1 }

const here = path => fileURLToPath(new URL(path, import.meta.url))

function readPlan() {
  const options = Object.fromEntries(Object.keys(DEFAULTS).map(name => [name, { type: 'string' }]))
  const given = Object.entries(parseArgs({ options }).values).map(([name, text]) => {
    if (!/^[1-9]\d*$/.test(text)) throw new Error(`--${name} takes a whole number above 0.`)
    return [name, Number(text)]
  })
  return { ...DEFAULTS, ...Object.fromEntries(given) }
}

/** The start of a command under which `disk` can really fill up. */
function smallDisk(disk) {
  const mounted = ['unshare', '-rm', 'sh', '-c', 'mount -t tmpfs -o size=32m soak "$0" && exec "$@"', disk]
  return spawnSync(mounted[0], [...mounted.slice(1), 'true']).status === 0
    ? { kind: 'a 32 MB tmpfs', prefix: mounted }
    : { kind: 'a limit on file size', prefix: ['sh', '-c', 'ulimit -f 256 && exec "$@"', disk] }
}

async function watchHost(plan, scratch) {
  const disk = join(scratch, 'disk')
  mkdirSync(disk)
  cpSync(here('plugins'), join(scratch, 'plugins'), { recursive: true })
  const { kind, prefix } = smallDisk(disk)
  console.log(
    `Seed ${plan.seed}, ${plan.sessions} sessions at once, Node ${process.version}. The disk is ${kind}.`,
  )

  const [program, ...args] = [
    ...prefix,
    process.execPath,
    here('host.js'),
    JSON.stringify({ ...plan, scratch, disk }),
  ]
  const env = { PATH: process.env.PATH, HOME: scratch, TMPDIR: disk }
  const host = spawn(program, args, { env, stdio: ['ignore', 'pipe', 'inherit', 'pipe'] })
  const hung = setTimeout(() => host.kill('SIGKILL'), SILENT_MS)
  host.stdout.pipe(process.stdout)
  host.stdio[3].on('data', () => hung.refresh())
  const [code, signal] = await once(host, 'exit')
  clearTimeout(hung)

  const left = processes().filter(({ args }) => args.includes(scratch))
  if (host.killed) return 'The host hung, or did not exit by itself.'
  if (code !== 0) return `The host ended with ${signal ?? `exit code ${code}`}.`
  return left.length > 0
    ? `Processes were left behind:\n${left.map(({ args }) => args).join('\n')}`
    : undefined
}

const plan = readPlan()
const scratch = mkdtempSync(join(tmpdir(), 'hookchain-soak-'))
const failure = await watchHost(plan, scratch).finally(() =>
  rmSync(scratch, { recursive: true, force: true }),
)
console.log(failure ? `FAILED. ${failure}` : 'Passed. The host exited by itself and left no process.')
process.exitCode = failure ? 1 : 0
