import type { ProblemKinds } from './kind.ts'

export const ADAPTER_PROBLEMS = {
  'tool-not-hooked': {
    severity: 'warning',
    summary: "One of the agent's tools runs where the adapter cannot reach, so no hook sees its calls.",
    fix: 'Replace it with a function tool, or guard it where it runs.',
  },
  'continuation-lost': {
    severity: 'warning',
    summary: "A Stop hook wanted more work, and the agent's own stop condition ended the turn.",
    fix: "Raise the agent's step limit.",
  },
  'model-not-switched': {
    severity: 'warning',
    summary:
      "A hook on `turn.step` named a model that the adapter was not given, so the agent's own answered.",
    fix: 'Add that name to the `models` option.',
  },
} as const satisfies ProblemKinds
