import { basename, resolve } from 'node:path'
import type { Child, Handle, Launch } from '../../system/process/child.ts'
import { Children } from '../../system/process/children.ts'
import type { Input } from '../answers.ts'
import type { Variables } from '../env.ts'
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

/** Starts one session's programs, and ends those that are left when it does. */
export class Launcher {
  readonly #facts: SessionFacts
  readonly #variables: Variables
  readonly #children = new Children()

  constructor(facts: SessionFacts, variables: Variables) {
    this.#facts = facts
    this.#variables = variables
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
      env: { ...this.#variables.all(), ...request.env },
      readsToEnd: true,
    }
    const child = this.#children.start(launch)
    return { child, ...(await started(child, launch)) }
  }

  close(): Promise<void> {
    return this.#children.stopAll()
  }
}
