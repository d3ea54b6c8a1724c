import { type Problem, problem } from '../../events/problem.ts'
import type { Target } from '../target.ts'

export interface ProbeOptions {
  /** What reading has found. */
  readonly known: readonly Problem[]
  /** One line for each step, as it starts. */
  onProgress(step: string): void
}

/** Fires events at the target's hooks, and reports what went wrong. */
export async function probe(_target: Target, _options: ProbeOptions): Promise<Problem[]> {
  return [problem('not-checked', { plugin: '', file: '', line: 0 }, 'This build cannot probe.')]
}
