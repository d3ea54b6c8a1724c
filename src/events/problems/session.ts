import type { ProblemKinds } from './kind.ts'

export const SESSION_PROBLEMS = {} as const satisfies ProblemKinds
