import type { ProblemKinds } from './kind.ts'

export const SESSION_PROBLEMS = {
  'unknown-plugin': {
    severity: 'error',
    summary: 'An option names a plugin that is not loaded, so it would have no effect.',
    fix: "Use the `name` in the plugin's manifest.",
  },
  'project-not-read': {
    severity: 'warning',
    summary:
      'A session starts in a project other than the one that the engine trusts, so its hooks do not run.',
    fix: "If you trust it, give its folder as the engine's `projectDir`.",
  },
  'listener-failed': {
    severity: 'error',
    summary: "One of the host's listeners threw, so it missed what it was told. No verdict changed.",
    fix: 'Mend what the message names, or else the listener.',
  },
  'text-not-applied': {
    severity: 'warning',
    summary: "A mod changed only the `text` of a tool's result, which is a copy for mods to read.",
    fix: 'Change `result`.',
  },
  'stop-cap-reached': {
    severity: 'warning',
    summary: 'Stop hooks kept sending the model back with no tool call in between, and were overruled.',
    fix: 'Have the hook check `stop_hook_active`, or set CLAUDE_CODE_STOP_HOOK_BLOCK_CAP.',
  },
  'mod-still-running': {
    severity: 'warning',
    summary: 'A reload found that a plugin no longer has a mod, which a running session cannot unload.',
    fix: 'Start a new session.',
  },
  'settings-not-applied': {
    severity: 'warning',
    summary: 'A settings file changed, and the session keeps the hooks that it had.',
    fix: 'Correct the file and save it again.',
  },
  'own-hook-off': {
    severity: 'warning',
    summary: "A hook in a skill's or subagent's frontmatter is switched off.",
    fix: 'Change the setting, or move the hook to where it may run.',
  },
  'watch-failed': {
    severity: 'error',
    summary: 'A file could not be watched, so FileChanged or ConfigChange may not fire for it.',
    fix: "Check the path's permissions and the system's limit on watched files.",
  },
  'transcript-unwritten': {
    severity: 'warning',
    summary: 'The private transcript could not be written, so hooks that read it miss some messages.',
    fix: 'Make room in the temporary folder, or pass `transcriptPath`.',
  },
} as const satisfies ProblemKinds
