import type { Plugin } from '../../config/types.ts'
import { isFields } from '../../events/data.ts'
import { LoadError, type Problem, problem } from '../../events/problem.ts'
import { positionOf } from '../../mods/compile/graph.ts'
import { type Analysis, analyzeMod } from '../../mods/compile/index.ts'
import type { NounCall } from '../../mods/compile/scan/scanner.ts'
import { scopesOf } from '../../mods/compile/scan/scopes.ts'
import type { Scan } from '../../mods/program.ts'
import { literalOf } from '../estree.ts'
import type { Findings } from '../finding.ts'
import { javaScriptSlips } from '../slips.ts'
import { checkEventUse, checkMatcher } from './event.ts'
import { checkGuard } from './guards.ts'
import { Hook } from './hook.ts'
import { checkLoading } from './loading.ts'
import { checkResults } from './results.ts'
import { checkCalls, checkGlobals, checkOptions, checkWaits } from './runtime.ts'
import { checkSlips } from './slips.ts'

export interface ModReading {
  readonly problems: readonly Problem[]
  /** Absent when the mod does not compile. */
  readonly scan?: Scan
  /** The programs that it starts, where their names are spelled. */
  readonly programs?: readonly string[]
}

/** Compiles a plugin's mod and reads its hooks. Nothing of it runs. */
export function readMod(plugin: Plugin, entry: string): ModReading {
  try {
    const analysis = analyzeMod({ name: plugin.name, root: plugin.root, entry })
    const problems = [...findingsIn(analysis, plugin)].map(({ code, at, message, fix }) =>
      problem(code, { plugin: plugin.name, file: at.file, line: at.line }, message, fix),
    )
    return { problems, scan: analysis.scan, programs: analysis.calls.flatMap(programOf) }
  } catch (error) {
    if (error instanceof LoadError) return { problems: error.problems }
    throw error
  }
}

function programOf({ name, file, call }: NounCall): string[] {
  if (!/^process\.(?:run|spawn|open)$/.test(name)) return []
  const given = literalOf(call.arguments[0], scopesOf(file.unit))
  const [program] = [isFields(given) ? given.argv : given].flat()
  return typeof program === 'string' ? [program] : []
}

function* findingsIn(analysis: Analysis, plugin: Plugin): Findings {
  const { registrations, calls, files, scan } = analysis
  const hooks = registrations.map(registration => new Hook(registration))
  yield* checkLoading(hooks, scan, plugin)
  yield* checkCalls(analysis, plugin)
  yield* checkOptions(analysis, plugin)
  for (const file of files) {
    yield* checkGlobals(file)
    yield* javaScriptSlips(scopesOf(file.unit), node => positionOf(file, node))
  }
  for (const hook of hooks) {
    yield* checkMatcher(hook)
    yield* checkEventUse(hook)
    yield* checkResults(hook)
    yield* checkSlips(hook, hooks, calls)
    yield* checkWaits(hook, calls)
    yield* checkGuard(hook, hooks, calls)
  }
}
