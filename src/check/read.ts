import type { Problem } from '../events/problem.ts'
import type { Target } from './target.ts'

/** Finds what can be found without running any of the target's code. */
export async function readTarget(target: Target): Promise<{ problems: Problem[] }> {
  return { problems: [...target.problems] }
}
