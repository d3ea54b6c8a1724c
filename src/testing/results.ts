import type { Position, Problem } from '../events/problem.ts'

/** What a test threw, and the line of the author's source to blame. */
export interface TestError extends Position {
  /** As it should be shown, the error's name first: `AssertionError: …`. */
  readonly message: string
  /** The frames in the author's files, one a line, without the message. */
  readonly stack: string
}

export interface TestResult {
  /** Its groups and its own name, joined with ` > `. */
  readonly name: string
  readonly status: 'pass' | 'fail'
  readonly ms: number
  readonly error?: TestError
  /** What the engine reported while it ran, such as a hook that was skipped. */
  readonly problems: readonly Problem[]
}

export interface FileResult {
  /** Absolute. */
  readonly file: string
  /** Those that ran. A test that the filter leaves out is not listed. */
  readonly tests: readonly TestResult[]
  /** The file did not load, declares no test or left a rejection unhandled. Counts as one failed test. */
  readonly error?: TestError
}
