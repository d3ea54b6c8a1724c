import type { ProblemKinds } from './kind.ts'

export const CHECK_PROBLEMS = {
  'not-checked': {
    severity: 'note',
    summary: '`hookchain check` could not look at something.',
    fix: 'Check it another way.',
  },
  'handler-switched-off': {
    severity: 'warning',
    summary: 'A setting keeps a handler from running.',
    fix: 'Change that setting if the handler should run.',
  },
} as const satisfies ProblemKinds
