import type { ProblemKinds } from './kind.ts'

export const UI_PROBLEMS = {} as const satisfies ProblemKinds
