import { resolve } from 'node:path'
import type { Inventory } from '../check/inventory.ts'
import { mergeProblems } from '../check/merge.ts'
import { openPath } from '../check/open.ts'
import { readTarget } from '../check/read.ts'
import type { Target } from '../check/target.ts'
import type { PluginTier } from '../events/origin.ts'
import type { Problem } from '../events/problem.ts'
import type { HostName } from '../hosts/declared.ts'
import { toText } from './check/text.ts'
import { onInterrupt } from './interrupt.ts'
import { painter } from './terminal/paint.ts'
import { plainLine } from './terminal/plain.ts'

export interface CheckFlags {
  readonly discover?: boolean
  readonly probe?: boolean
  readonly probeSeconds?: number
  readonly trustProject?: boolean
  readonly tier?: PluginTier
  readonly host?: HostName
  readonly strict?: boolean
  readonly json?: boolean
  readonly sarif?: boolean
}

/** `hookchain check`. Resolves to the exit code. */
export async function check(path: string, flags: CheckFlags): Promise<number> {
  const target = await open(path, flags)
  const { problems: read, inventory } = await readTarget(target, flags.host)
  const problems = mergeProblems(read, flags.probe ? await runProbe(target, read, flags.probeSeconds) : [])
  process.stdout.write(`${await format(problems, inventory, flags)}\n`)
  const failing = flags.strict ? ['error', 'warning'] : ['error']
  return problems.some(({ severity }) => failing.includes(severity)) ? 1 : 0
}

async function format(
  problems: readonly Problem[],
  inventory: readonly Inventory[],
  { json, sarif, probe = false }: CheckFlags,
): Promise<string> {
  if (json) return JSON.stringify({ problems, inventory })
  if (sarif) return JSON.stringify((await import('./check/sarif.ts')).toSarif(problems, process.cwd()))
  return toText(problems, inventory, probe, painter(process.stdout))
}

async function open(path: string, { discover, probe, trustProject, tier }: CheckFlags): Promise<Target> {
  const { env } = process
  if (!discover) return openPath(path, { env, tier })
  // Reading a project's hooks is safe. Running them takes trust.
  return (await import('../check/discover.ts')).openMachine(resolve(path), env, !probe || !!trustProject)
}

async function runProbe(target: Target, known: readonly Problem[], seconds?: number): Promise<Problem[]> {
  process.stderr.write(
    "Probing runs the hooks' own commands, with your rights, in a scratch project and HOME. It runs no tool.\n",
  )
  const { probe } = await import('../check/probe/index.ts')
  const interruption = new AbortController()
  const { signal } = interruption
  const stopListening = onInterrupt(name => interruption.abort(name))
  try {
    return await probe(target, {
      known,
      seconds,
      signal,
      onProgress: step => process.stderr.write(`${plainLine(step)}\n`),
    })
  } finally {
    stopListening()
    if (signal.aborted) process.kill(process.pid, signal.reason)
  }
}
