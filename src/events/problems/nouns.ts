import type { ProblemKinds } from './kind.ts'

export const NOUN_PROBLEMS = {
  'mod-model-failed': {
    severity: 'warning',
    summary: "The host's model threw during a `$.model` call. The mod was told only the kind of failure.",
    fix: 'Check `host.model` and its credentials.',
  },
  'notice-unseen': {
    severity: 'note',
    summary: 'A mod had something to show, and the host takes no notices.',
    fix: 'Pass `host.onNotice` to show what mods say.',
  },
  'store-damaged': {
    severity: 'error',
    summary:
      "A plugin's store file could not be read. Its bytes were set aside, and the store started empty.",
    fix: 'To recover the data, repair the copy and move it back while no session is writing.',
  },
} as const satisfies ProblemKinds
