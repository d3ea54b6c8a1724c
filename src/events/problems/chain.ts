import type { ProblemKinds } from './kind.ts'

export const CHAIN_PROBLEMS = {
  'hook-threw': {
    severity: 'error',
    summary: 'A mod hook threw. Unless a `.catch` answers, the event goes on without it.',
    fix: 'Fix the error; if the hook is a guard, give it a `.catch` that refuses.',
  },
  'hook-timed-out': {
    severity: 'error',
    summary: 'A mod hook used up its own time. Unless a `.catch` answers, the event goes on without it.',
    fix: 'Look for an endless loop, a long sleep or a promise that never settles.',
  },
  'hook-broke-contract': {
    severity: 'error',
    summary: 'A mod hook returned nothing or a wrong shape, or gave `next` an event that it may not.',
    fix: 'Return `next(e)` or a result of the shape that the event takes.',
  },
  'hook-lingers': {
    severity: 'warning',
    summary: 'A mod hook was still running 5 seconds after the event had gone on without it.',
    fix: 'Pass `next.signal` to its waits.',
  },
  'hook-bypassed': {
    severity: 'note',
    summary: 'A managed plugin sent an event past this hook with `next.to`.',
    fix: 'If the hook must run, ask whoever manages that plugin.',
  },
  'call-failed': {
    severity: 'warning',
    summary:
      'A `$` call that returns nothing, or a timer, was refused or failed, and no caller could learn of it.',
    fix: 'Have the host serve the call, or remove it.',
  },
  'background-failed': {
    severity: 'error',
    summary:
      "A plugin's code failed outside any hook: in a timer, a listener or a promise that nobody awaited.",
    fix: 'Catch the error where it happens.',
  },
  'register-failed': {
    severity: 'error',
    summary: 'A module threw or hung while it loaded, so none of its hooks run.',
    fix: 'Fix the error in the module or in its `register`.',
  },
  'invalid-registration': {
    severity: 'error',
    summary: 'A call of `on` has a pattern, matcher or hook that cannot work, so none of the mod runs.',
    fix: 'Correct the call of `on`.',
  },
  'bypass-not-allowed': {
    severity: 'error',
    summary: 'A module uses `next.to` in a way that its tier may not, so none of it runs.',
    fix: 'Use `next(e)`. Only a prepend plugin may name any later tier, and an append plugin `core`.',
  },
  'plugin-refused': {
    severity: 'error',
    summary: "Another plugin's `plugin.register` hook kept this one out.",
    fix: 'Change what the reason names, or remove the plugin.',
  },
  'plugin-narrowed': {
    severity: 'warning',
    summary: "Another plugin's `plugin.register` hook kept out some parts of this one.",
    fix: 'Do without those parts, or change that hook.',
  },
  'create-step-failed': {
    severity: 'error',
    summary: 'An `engine.create` hook failed, which unloads its plugin.',
    fix: 'Return what `next(e)` gave with new nouns added, and replace or drop none.',
  },
  'noun-taken': {
    severity: 'error',
    summary: 'A plugin adds a noun that a managed plugin holds, so it is not loaded.',
    fix: 'Give the noun another name.',
  },
  'no-hooks-module': {
    severity: 'error',
    summary: '`hookchain test` was pointed at a plugin that has nothing to test.',
    fix: 'Name a module under `modules`, or add handlers under `hooks`, in `hooks/hooks.json`.',
  },
  'sandbox-crashed': {
    severity: 'error',
    summary: 'The process that runs mods died, stalled or outgrew its memory. Events in flight were refused.',
    fix: 'Look in the named plugin for memory that grows without end.',
  },
  'event-too-large': {
    severity: 'error',
    summary: 'An event is past the limit on size or nesting, so no hook could judge it and it was refused.',
    fix: 'Send less in one event.',
  },
} as const satisfies ProblemKinds
