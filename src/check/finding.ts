import type { Position, ProblemCode } from '../events/problem.ts'

/** A problem before it is given to a plugin. */
export interface Finding {
  readonly code: ProblemCode
  readonly at: Position
  readonly message: string
  readonly fix?: string | undefined
}

export type Findings = Iterable<Finding>

export function found(code: ProblemCode, at: Position, message: string, fix?: string): Finding {
  return { code, at, message, fix }
}

export function sortedSet(names: Iterable<string>): string[] {
  return [...new Set(names)].sort()
}
