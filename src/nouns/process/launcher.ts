import { basename, resolve } from 'node:path'
import type { Environment } from '../../config/types.ts'
import type { Child, Handle, Launch } from '../../system/process/child.ts'
import type { Children } from '../../system/process/children.ts'
import type { Call, Input } from '../answers.ts'
import type { SessionFacts } from '../facts.ts'
import { started } from './started.ts'

/** A repository's own settings could otherwise run its code when a mod only asks for its status. */
const GIT_SAFETY = ['core.hooksPath=/dev/null', 'core.fsmonitor=', 'protocol.ext.allow=never'].flatMap(
  setting => ['-c', setting],
)

export type Request = Pick<Input<'process.open'>, 'argv' | 'cwd' | 'env' | 'sandbox'> & {
  readonly terminal?: true
}
export type Pipes = Pick<Launch, 'stdin' | 'keepsInputOpen' | 'onOutput'>

export type LauncherFor = (call: Call) => Launcher

/** Starts a mod's programs with its variables, among the `children` that end with the session. */
export class Launcher {
  readonly #facts: SessionFacts
  readonly #env: Environment
  readonly #children: Children

  constructor(facts: SessionFacts, env: Environment, children: Children) {
    this.#facts = facts
    this.#env = env
    this.#children = children
  }

  async start(request: Request, pipes: Pipes, signal: AbortSignal): Promise<{ child: Child } & Handle> {
    signal.throwIfAborted()
    const [program, ...args] = request.argv
    if (!program) throw new Error('The command is empty. Give the program first, then its arguments.')
    for (const option of ['sandbox', 'terminal'] as const) {
      if (request[option])
        throw new Error(`hookchain has no ${option} to run ${program} in. Leave \`${option}\` out.`)
    }
    const launch: Launch = {
      ...pipes,
      program,
      args: basename(program, '.exe') === 'git' ? [...GIT_SAFETY, ...args] : args,
      cwd: resolve(this.#facts.cwd, request.cwd ?? '.'),
      env: { ...this.#env, ...request.env },
      readsToEnd: true,
    }
    const child = this.#children.start(launch)
    return { child, ...(await started(child, launch)) }
  }
}
