import type { Position, Problem } from '../events/problem.ts'
import type { ReadProblem } from './read.ts'

/** One list in file order, without repeats. Where probing confirms what reading found, reading has the exact line. */
export function mergeProblems(read: readonly ReadProblem[], probed: readonly Problem[]): Problem[] {
  const keyOf = (code: string, { file, line }: Position): string => `${code} ${file}:${line}`
  const explained = new Set(
    read.flatMap(each => [keyOf(each.code, each), keyOf(each.code, each.handler ?? each)]),
  )
  const all = [
    ...read.map(({ handler: _, ...rest }) => rest),
    ...probed.filter(each => !explained.has(keyOf(each.code, each))),
  ]
  const unique = new Map(all.map(each => [`${keyOf(each.code, each)} ${each.message}`, each]))
  return [...unique.values()].sort((a, b) => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1))
}
