import type { ProblemKinds } from './kind.ts'

export const SOURCE_PROBLEMS = {} as const satisfies ProblemKinds
