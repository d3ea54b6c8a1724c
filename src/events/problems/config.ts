import type { ProblemKinds } from './kind.ts'

export const CONFIG_PROBLEMS = {} as const satisfies ProblemKinds
