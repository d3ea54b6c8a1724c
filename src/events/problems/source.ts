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
} as const satisfies ProblemKinds
