import { existsSync, mkdirSync } from 'node:fs'
import { tmpdir } from 'node:os'
import type { CommandHandler, Environment } from '../../config/types.ts'
import { isFields } from '../../events/data.ts'
import { LIMITS } from '../../events/limits.ts'
import { PRIVATE_FOLDER } from '../../system/private-files.ts'
import type { Launch } from '../../system/process/child.ts'
import { quoted, withDetail } from '../finding.ts'
import { parseObject } from '../read/stdout.ts'
import { invocationOf } from './invocation.ts'
import { type Failure, failure, type Reply, TOO_LARGE } from './reply.ts'
import type { Task } from './task.ts'

/** No `{"async":true}` line is longer. */
const LONGEST_ASYNC_LINE = 200

export async function runCommand(handler: CommandHandler, task: Task): Promise<Reply> {
  const { job, resources } = task
  const env = prepareEnvironment(handler, task)
  const invocation = invocationOf(handler, env)
  if ('kind' in invocation) return invocation

  const output = { stdout: [] as Buffer[], stderr: [] as Buffer[] }
  let bytes = 0
  const moveToBackground = (): void => job.moveToBackground({ keepsTimeout: handler.asyncRewake === true })
  const launch: Launch = {
    ...invocation,
    env,
    // The agent may have deleted the folder that it stands in, and its guards must still run.
    cwd: [task.cwd, resources.options.projectDir, env.HOME].find(canEnter) ?? tmpdir(),
    stdin: `${task.json}\n`,
    onOutput(stream, chunk) {
      bytes += chunk.length
      if (bytes > LIMITS.handlerOutputBytes) return job.cancel(TOO_LARGE)
      const announced = stream === 'stdout' && output.stdout.length === 0 ? asyncLineLength(chunk) : 0
      output[stream].push(chunk.subarray(announced))
      if (announced > 0) moveToBackground()
    },
  }
  // The events that have an environment file are rare, and an interpreter would wait for the next in vain.
  const standby = task.row.hasEnvFile ? undefined : resources.standby
  const child = standby?.start(launch, job.foreground) ?? resources.children.start(launch)
  job.onCancel(() => void child.stop())
  if (handler.async || handler.asyncRewake) moveToBackground()

  const ending = await child.ended
  if (ending.kind === 'did-not-start') return whyNotStarted(ending, handler)
  return {
    kind: 'printed',
    exit: ending.code ?? String(ending.signal),
    stdout: Buffer.concat(output.stdout).toString(),
    stderr: Buffer.concat(output.stderr).toString(),
    isCutShort: ending.isCutShort,
  }
}

/** A file is there too, and so is a folder without the right to enter it, but neither has a `.` to be found. */
function canEnter(folder: string | undefined): boolean {
  return Boolean(folder) && existsSync(`${folder}/.`)
}

function prepareEnvironment(handler: CommandHandler, { row, stdin, resources }: Task): Environment {
  const env = resources.environment(handler.source)
  if (env.CLAUDE_PLUGIN_DATA) makeDataFolder(env.CLAUDE_PLUGIN_DATA)
  if (isFields(stdin.effort)) env.CLAUDE_EFFORT = String(stdin.effort.level)
  if (row.hasEnvFile) env.CLAUDE_ENV_FILE = resources.envFiles.fileFor(handler)
  return env
}

function makeDataFolder(folder: string): void {
  try {
    if (!existsSync(folder)) mkdirSync(folder, PRIVATE_FOLDER)
  } catch {
    // A full or read-only disk must not cost a guard. One that needs the folder will fail, and be reported.
  }
}

/** The bytes taken by a first line of `{"async":true}`, or 0. */
function asyncLineLength(chunk: Buffer): number {
  const length = chunk.indexOf('\n') + 1 || chunk.length
  const line = length <= LONGEST_ASYNC_LINE ? chunk.toString('utf8', 0, length) : ''
  return line.includes('"async"') && parseObject(line)?.async === true ? length : 0
}

function whyNotStarted(
  { code, message }: { code?: string; message: string },
  handler: CommandHandler,
): Failure {
  const program = handler.args ? quoted(handler.command) : 'its shell'
  if (code === 'ENOENT') {
    const hasArguments = handler.args && /\s/.test(handler.command)
    const fix = hasArguments
      ? 'With "args", put only the program in "command" and the rest in "args".'
      : undefined
    return failure('did-not-start', 'command-not-found', `${program} was not found`, fix)
  }
  if (code === 'EACCES')
    return failure('did-not-start', 'command-not-executable', `${program} is not executable`)
  // The message of a refused argument quotes it, and it may be a secret.
  return failure(
    'did-not-start',
    'handler-did-not-start',
    withDetail(`${program} could not start`, code ?? message),
  )
}
