import { resolve } from 'node:path'
import { readTarget } from '../check/read.ts'
import type { Target } from '../check/target.ts'
import type { PluginTier } from '../events/origin.ts'
import type { Problem } from '../events/problem.ts'
import { painter } from './terminal/paint.ts'
import { plainLine } from './terminal/plain.ts'
import { formatProblem } from './terminal/problem.ts'

export interface CheckFlags {
  readonly discover?: boolean
  readonly probe?: boolean
  readonly trustProject?: boolean
  readonly tier?: PluginTier
  readonly strict?: boolean
  readonly json?: boolean
  readonly sarif?: boolean
}

/** `hookchain check`. Resolves to the exit code. */
export async function check(path: string, flags: CheckFlags): Promise<number> {
  const target = await open(path, flags)
  const reading = await readTarget(target)
  const problems = [...reading.problems, ...(flags.probe ? await runProbe(target) : [])]
  const paint = painter(process.stdout)
  console.log(
    flags.json ? JSON.stringify({ problems }) : problems.map(each => formatProblem(each, paint)).join('\n\n'),
  )
  const fails = ({ severity }: Problem): boolean =>
    severity === 'error' || (severity === 'warning' && !!flags.strict)
  return problems.some(fails) ? 1 : 0
}

async function open(path: string, { discover, probe, trustProject, tier }: CheckFlags): Promise<Target> {
  const { env } = process
  if (!discover) return (await import('../check/open.ts')).openPath(path, { env, tier })
  // Reading a project's hooks is safe. Running them takes trust.
  return (await import('../check/discover.ts')).openMachine(resolve(path), env, !probe || !!trustProject)
}

async function runProbe(target: Target): Promise<Problem[]> {
  const { probe } = await import('../check/probe/index.ts')
  return probe(target, { onProgress: step => process.stderr.write(`${plainLine(step)}\n`) })
}
