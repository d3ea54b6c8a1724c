import type { ProblemKinds } from './kind.ts'

export const HOST_PROBLEMS = {
  'event-not-raised': {
    severity: 'warning',
    summary: 'The host never raises the event that a hook listens for, so the hook never fires there.',
    fix: 'Do not rely on this hook there, or move its work to an event that the host raises.',
  },
  'tool-not-offered': {
    severity: 'warning',
    summary: "A matcher lists only tools of Claude Code's that the host has no counterpart for.",
    fix: 'The agent may do the same through its shell, so guard `Bash` too.',
  },
  'invalid-bridge-config': {
    severity: 'error',
    summary: "A bridge's own configuration is not as `install` writes it, so every tool call is refused.",
    fix: 'Correct the file, or delete it and run `hookchain install` again with every plugin.',
  },
  'agent-file-unusable': {
    severity: 'error',
    summary: "An agent's file of hooks cannot be edited safely, or the agent cannot read it.",
    fix: 'Correct the file, and run the command again.',
  },
  'bridge-out-of-date': {
    severity: 'error',
    summary:
      "An agent's file of hooks does not hold the entries that `install` writes, so events may be missed.",
    fix: 'Run `hookchain install` again.',
  },
  'bridge-switched-off': {
    severity: 'error',
    summary: "The agent is set not to run the bridge's hooks, so nothing is guarded.",
    fix: "Switch them on under /hooks in the agent, and check that its settings allow a user's hooks.",
  },
  'bridge-untrusted': {
    severity: 'error',
    summary: 'Codex silently skips a hook until you have trusted it, so nothing is guarded yet.',
    fix: 'Start Codex, open /hooks and trust the hookchain entries.',
  },
  'bridge-trust-unknown': {
    severity: 'warning',
    summary: 'Codex could not be asked which hooks it trusts. It silently skips the others.',
    fix: 'Make sure that `codex` is on the PATH and starts, and run `hookchain install codex` again.',
  },
  'bridge-terminals-on': {
    severity: 'warning',
    summary:
      "Codex raises no event for what the model types into a command's terminal, so no guard judges it.",
    fix: 'Run `codex features disable unified_exec_tty`.',
  },
} as const satisfies ProblemKinds
