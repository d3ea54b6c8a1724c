import { relative, sep } from 'node:path'
import type { FileResult, TestResult } from '../results.ts'

export interface FileReport {
  /** Relative to the plugin's folder, with forward slashes. */
  readonly file: string
  readonly tests: readonly TestResult[]
}

/** A whole run. This is what `--json` prints. */
export interface Report {
  readonly dir: string
  readonly passed: number
  readonly failed: number
  readonly ms: number
  readonly files: readonly FileReport[]
}

/** A file's results, with a failure of the file itself as one more test, named as Claude Code names it. */
export function reportFile(dir: string, { file, tests, error }: FileResult): FileReport {
  const name = tests.length === 0 ? 'the file did not load' : 'the file ran to its end'
  return {
    file: relative(dir, file).replaceAll(sep, '/'),
    tests: error ? [...tests, { name, status: 'fail', ms: 0, error, problems: [] }] : tests,
  }
}

export function countFailed(tests: readonly TestResult[]): number {
  return tests.filter(test => test.status === 'fail').length
}

export function reportRun(dir: string, files: readonly FileReport[], ms: number): Report {
  const tests = files.flatMap(file => file.tests)
  const failed = countFailed(tests)
  return { dir, passed: tests.length - failed, failed, ms, files }
}
