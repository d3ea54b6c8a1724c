import type { ProblemKinds } from './kind.ts'

export const NOUN_PROBLEMS = {} as const satisfies ProblemKinds
