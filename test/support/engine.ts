import { createEngine } from 'hookchain'
import { onTestFinished } from 'vitest'
import { makeFolder } from './project.ts'

/** An engine with its own data folder, closed when the test ends. It collects its problems and records. */
export async function startEngine(options = {}) {
  const problems = []
  const records = []
  const engine = await createEngine({
    dataDir: makeFolder(),
    onProblem: problem => problems.push(problem),
    onRecord: record => records.push(record),
    ...options,
  })
  onTestFinished(() => engine.close())
  return { engine, problems, records }
}

/** `startEngine`, and a session in an empty folder whose hooks see nothing of the real environment but PATH. */
export async function startSession(options = {}, sessionOptions = {}) {
  const cwd = sessionOptions.cwd ?? makeFolder()
  const env = { PATH: process.env.PATH, HOME: makeFolder() }
  const started = await startEngine(options)
  return { ...started, cwd, session: await started.engine.startSession({ cwd, env, ...sessionOptions }) }
}
