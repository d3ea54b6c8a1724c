import type { ProblemKinds } from './kind.ts'

export const CLASSIC_PROBLEMS = {} as const satisfies ProblemKinds
