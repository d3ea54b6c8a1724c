import { ADAPTER_PROBLEMS } from './problems/adapters.ts'
import { CHAIN_PROBLEMS } from './problems/chain.ts'
import { CHECK_PROBLEMS } from './problems/check.ts'
import { CLASSIC_PROBLEMS } from './problems/classic.ts'
import { CONFIG_PROBLEMS } from './problems/config.ts'
import { HOST_PROBLEMS } from './problems/hosts.ts'
import type { ProblemKind, Severity } from './problems/kind.ts'
import { NOUN_PROBLEMS } from './problems/nouns.ts'
import { PROBE_PROBLEMS } from './problems/probe.ts'
import { SESSION_PROBLEMS } from './problems/session.ts'
import { SOURCE_PROBLEMS } from './problems/source.ts'
import { UI_PROBLEMS } from './problems/ui.ts'

export const PROBLEMS = {
  ...CONFIG_PROBLEMS,
  ...SOURCE_PROBLEMS,
  ...CHAIN_PROBLEMS,
  ...CLASSIC_PROBLEMS,
  ...NOUN_PROBLEMS,
  ...UI_PROBLEMS,
  ...SESSION_PROBLEMS,
  ...ADAPTER_PROBLEMS,
  ...CHECK_PROBLEMS,
  ...HOST_PROBLEMS,
  ...PROBE_PROBLEMS,
}

export type ProblemCode = keyof typeof PROBLEMS

export interface Position {
  /** An absolute path, or empty for what was never in a file. */
  readonly file: string
  /** From 1, or 0 when no line is to blame. */
  readonly line: number
}

/** A position and whose it is. */
export interface Site extends Position {
  readonly plugin: string
}

export interface Problem extends Site {
  readonly code: ProblemCode
  readonly severity: Severity
  readonly message: string
  readonly fix: string
}

export type Report = (problem: Problem) => void

export function problem(code: ProblemCode, site: Site, message: string, fix?: string): Problem {
  const kind: ProblemKind = PROBLEMS[code]
  const { plugin, file, line } = site
  return { code, severity: kind.severity, plugin, file, line, message, fix: fix ?? kind.fix }
}

/** One line: where, whose, what and the remedy. */
export function describeProblem({ file, line, plugin, code, message, fix }: Problem): string {
  const where = file && `${file}${line ? `:${line}` : ''}: `
  return `${where}${plugin && `${plugin}: `}${message} ${fix} [${code}]`
}

/** What could not load, with every problem found. */
export class LoadError extends Error {
  override readonly name = 'LoadError'
  readonly problems: readonly Problem[]

  constructor(problems: readonly Problem[]) {
    super(problems.map(describeProblem).join('\n'))
    this.problems = problems
  }
}
