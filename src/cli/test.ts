import { mkdirSync, statSync, writeFileSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { LoadError } from '../events/problem.ts'
import { findTestFiles } from '../testing/discover.ts'
import { type FileReport, type Report, reportFile, reportRun } from '../testing/report/report.ts'
import { TestRunner } from '../testing/run.ts'
import { painter } from './terminal/paint.ts'
import { plain } from './terminal/plain.ts'
import { formatProblem } from './terminal/problem.ts'
import { TextReport } from './test/text-report.ts'

export interface TestOptions {
  readonly filter?: string
  readonly classic?: boolean
  readonly watch?: boolean
  readonly json?: boolean
  /** A file to write, or true for stdout. */
  readonly junit?: string | true
}

/** `hookchain test`. Resolves to the exit code. */
export async function test(folder: string, options: TestOptions): Promise<number> {
  const dir = resolve(folder)
  if (!isFolder(dir)) return refuse(`${dir} is not a folder. Name the plugin's folder.`)
  if (options.json && options.junit === true) {
    return refuse('--json and --junit cannot both print to stdout. Give --junit a file.')
  }
  if (typeof options.junit === 'string' && isFolder(options.junit)) {
    return refuse(`--junit takes a file, and ${options.junit} is a folder. Put the plugin's folder first.`)
  }
  const runner = new TestRunner()
  process.stdout.on('error', endOnClosedPipe)
  const run = (): Promise<number> => runOnce(runner, dir, options).catch(explainLoadError)
  try {
    if (!options.watch) return await run()
    const { runOnChanges } = await import('./test/watch.ts')
    return await runOnChanges(dir, run)
  } finally {
    await runner.close()
  }
}

async function runOnce(
  runner: TestRunner,
  dir: string,
  { filter, classic, json, junit }: TestOptions,
): Promise<number> {
  const started = performance.now()
  const files = findTestFiles(dir)
  if (files.length === 0) return refuse(`${dir} holds no *.test.ts or *.test.tsx file.`)

  const text = json || junit === true ? undefined : new TextReport(dir, painter(process.stdout))
  const onOutput = (output: string): void => void process.stderr.write(plain(output))
  const reports: FileReport[] = []
  for await (const result of runner.run({ dir, files, filter, classic, onOutput })) {
    const file = reportFile(dir, result)
    if (file.tests.length === 0) continue
    if (text) process.stdout.write((reports.length === 0 ? text.opening() : '') + text.file(file))
    reports.push(file)
  }
  if (reports.length === 0) return refuse(`No test has ${JSON.stringify(filter)} in its name.`)

  const report = reportRun(dir, reports, performance.now() - started)
  if (text) process.stdout.write(text.closing(report))
  if (json) process.stdout.write(`${JSON.stringify(report)}\n`)
  if (junit) await writeJunit(report, junit)
  return report.failed > 0 ? 1 : 0
}

async function writeJunit(report: Report, target: string | true): Promise<void> {
  const { junitXml } = await import('../testing/report/junit.ts')
  if (target === true) {
    process.stdout.write(junitXml(report))
  } else {
    mkdirSync(dirname(target), { recursive: true })
    writeFileSync(target, junitXml(report))
  }
}

/** A reader such as `head` has seen enough. */
function endOnClosedPipe(error: NodeJS.ErrnoException): never {
  if (error.code !== 'EPIPE') throw error
  process.exit(1)
}

function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false
}

function refuse(message: string): 1 {
  process.stderr.write(`hookchain test: ${plain(message)}\n`)
  return 1
}

function explainLoadError(error: unknown): 1 {
  if (!(error instanceof LoadError)) throw error
  for (const problem of error.problems)
    process.stderr.write(`${formatProblem(problem, painter(process.stderr))}\n`)
  return 1
}
