import type { ProblemKinds } from './kind.ts'

export const UI_PROBLEMS = {
  'ui-tree-refused': {
    severity: 'error',
    summary:
      'A `ui.render` hook returned a tree that cannot be drawn, so the drawing goes on without that hook.',
    fix: 'Correct the element that the message names.',
  },
  'ui-client-failed': {
    severity: 'error',
    summary:
      'A `Client` module threw, ran for over a second or drew a bad tree, so that instance has stopped.',
    fix: 'Correct the module. A ui.fault hook can draw something in its place.',
  },
  'ui-post-dropped': {
    severity: 'warning',
    summary:
      'What a `Client` posted, or the props that a hook answered with, was not JSON within the limits.',
    fix: 'Send less, and only JSON.',
  },
} as const satisfies ProblemKinds
