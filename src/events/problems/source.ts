import type { ProblemKinds } from './kind.ts'

export const SOURCE_PROBLEMS = {
  'source-unreadable': {
    severity: 'error',
    summary: "One of a mod's files cannot be read, so the mod does not load.",
    fix: 'Check that the path names a file that you may read.',
  },
  'source-too-large': {
    severity: 'error',
    summary: 'A source file is over 1 MiB, or a module with its imports is over 8 MiB.',
    fix: 'Move bulky data into a file that the mod reads with $.fs.read.',
  },
  'source-syntax': {
    severity: 'error',
    summary: "One of a mod's files does not parse, so the mod does not load.",
    fix: 'Correct the syntax.',
  },
  'import-not-found': {
    severity: 'error',
    summary: 'A relative import names no file.',
    fix: 'Correct the path, which is relative to the importing file.',
  },
  'import-refused': {
    severity: 'error',
    summary: "A mod imports something other than its own source files and 'claude-code'.",
    fix: 'Copy the code into the plugin and import it by a relative path.',
  },
  'import-missing-export': {
    severity: 'error',
    summary: 'An import names something that the other file does not export.',
    fix: 'Correct the name, or use `import type` or `export type` if it is a type.',
  },
  'scan-register': {
    severity: 'error',
    summary: 'The hooks module does not export a `register` function that it declares itself.',
    fix: 'Write `export const register = on => { … }` or `export function register(on) { … }`.',
  },
  'scan-on': {
    severity: 'error',
    summary: '`on` is aliased, or called in a way that hides which event it hooks.',
    fix: "Write `on('event.name', hook)` or `on('event.name', matcher, hook)`.",
  },
  'scan-hook': {
    severity: 'error',
    summary: 'A hook or handler is the result of a call, a member, or a function named inside another.',
    fix: 'Write the function in the call, or declare it at the top level of a file and pass its name.',
  },
  'scan-catch': {
    severity: 'error',
    summary: 'A registration is kept for later, or has a `.catch` that it cannot have.',
    fix: 'Write `on(…)` or `on(…).catch(handler)` as a statement of its own.',
  },
  'scan-stream': {
    severity: 'error',
    summary: 'A hook on a streaming event is not an async generator, or a hook on another event is one.',
    fix: 'Write `async function* ($, e, next) { return yield* next(e) }`.',
  },
  'scan-dollar': {
    severity: 'error',
    summary: '`$`, a noun or a method is used as a value, which hides what the mod calls.',
    fix: 'Spell each call in full, as `$.noun.method(…)`.',
  },
  'scan-handover': {
    severity: 'error',
    summary: '`$` or `on` is passed to a function that the scan cannot follow it into.',
    fix: 'Declare the function at the top level of a file and call it by name, or let it close over the variable.',
  },
  'scan-parameter': {
    severity: 'error',
    summary: 'A function receives `$`, `on` or `next` through something other than a plain parameter.',
    fix: 'Give each parameter a plain name, as in `($, e, next)`.',
  },
  'scan-shadowed': {
    severity: 'error',
    summary: 'The name that holds `$`, `on` or `next` is declared again in an inner scope.',
    fix: 'Rename the inner variable.',
  },
  'scan-next': {
    severity: 'error',
    summary: '`next` is used in a way that could hide a `next.to`, or at `engine.create` a call on `$`.',
    fix: "Use `next` by its own name, and spell a bypass as `next.to(e, 'tier')`.",
  },
  'scan-name': {
    severity: 'error',
    summary: 'An environment variable or a value of `$.state` is named by something other than a literal.',
    fix: 'Write it in quotes at the call.',
  },
  'scan-client': {
    severity: 'error',
    summary: 'The module of a `Client` element cannot be read off the source, or exports no component.',
    fix: 'Write `<Client module="./name.tsx" key="…" />`.',
  },
} as const satisfies ProblemKinds
