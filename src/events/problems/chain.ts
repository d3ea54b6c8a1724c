import type { ProblemKinds } from './kind.ts'

export const CHAIN_PROBLEMS = {} as const satisfies ProblemKinds
