import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn } from 'node:child_process'
import type { Socket } from 'node:net'
import type { Writable } from 'node:stream'
import type { Environment } from '../../config/types.ts'
import { messageOf } from '../../events/data.ts'
import { errorCode } from '../errors.ts'
import { findTree, type Invocation, SPAWN_OPTIONS } from './platform.ts'

/** How long output is still read after the process has exited, when a child of it holds the pipes. */
const LINGER_MS = 500
/** How long a tree has between SIGTERM and SIGKILL. */
const GRACE_MS = 500

export interface Launch extends Invocation {
  readonly cwd: string
  readonly env: Environment
  /** Written and then closed. The process need not read it. */
  readonly stdin?: string | undefined
  /** Leaves the input open, to be written through `Child.handle`. */
  readonly keepsInputOpen?: boolean
  /** One more socket, at this descriptor in the process and at `Child.handle` here. */
  readonly spareDescriptor?: number
  /** After the exit, waits for as long as something that it started holds its pipes. */
  readonly readsToEnd?: boolean
  onOutput(stream: 'stdout' | 'stderr', chunk: Buffer): void
}

export type Ending =
  | { readonly kind: 'did-not-start'; readonly code: string | undefined; readonly message: string }
  | {
      readonly kind: 'exited'
      /** Null when a signal ended it. */
      readonly code: number | null
      readonly signal: NodeJS.Signals | null
      /** Something that it started still holds its pipes, so its output may be incomplete. */
      readonly isCutShort: boolean
    }

export interface Handle {
  readonly pid: number
  readonly input: Writable
  readonly spare: Socket | undefined
  /** Whether the host's event loop waits for it, as it does at first. */
  keepHostAlive(keeps: boolean): void
}

/** One started process and all that it starts. Nothing that they do makes a promise here hang or reject. */
export interface Child {
  /** Absent when it did not start. */
  readonly handle?: Handle
  /** No output is passed on after this resolves. */
  readonly ended: Promise<Ending>
  /** Resolves once the process has exited and nothing holds its pipes. */
  readonly released: Promise<void>
  /** Ends the whole tree: SIGTERM, then SIGKILL. Safe to repeat. */
  stop(): Promise<void>
  /** Stops reading, so that a process that writes faster than its reader has to wait. */
  pause(): void
  resume(): void
}

/** Their sessions are their own, so nothing else would end them when the host exits. */
const unreleased = new Set<RunningChild>()
process.once('exit', () => {
  for (const child of unreleased) child.findTree()('SIGKILL')
})

export function startChild(launch: Launch): Child {
  const { program, args, cwd, env, spareDescriptor = 2 } = launch
  const stdio = Array.from({ length: spareDescriptor + 1 }, (_, at) =>
    at <= 2 || at === spareDescriptor ? 'pipe' : 'ignore',
  )
  try {
    const spawned = spawn(program, args, {
      cwd,
      env,
      stdio,
      ...SPAWN_OPTIONS,
    }) as ChildProcessWithoutNullStreams
    if (spawned.pid !== undefined) return new RunningChild(spawned, spawned.pid, launch)
    return unstarted(new Promise(resolve => spawned.once('error', resolve)))
  } catch (error) {
    return unstarted(Promise.resolve(error))
  }
}

function unstarted(failure: Promise<unknown>): Child {
  const released = Promise.resolve()
  const ended = failure.then(
    (error): Ending => ({
      kind: 'did-not-start',
      code: errorCode(error),
      message: messageOf(error),
    }),
  )
  return { ended, released, stop: () => released, pause: ignore, resume: ignore }
}

class RunningChild implements Child {
  readonly handle: Handle
  readonly ended: Promise<Ending>
  readonly released: Promise<void>
  readonly #process: ChildProcess
  readonly #pid: number
  #isReading = true
  #isPaused = false
  #linger: NodeJS.Timeout | undefined
  #stopping: Promise<void> | undefined

  constructor(child: ChildProcessWithoutNullStreams, pid: number, launch: Launch) {
    this.#process = child
    this.#pid = pid
    unreleased.add(this)
    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream]
        ?.on('error', ignore)
        .on('data', (chunk: Buffer) => this.#isReading && launch.onOutput(stream, chunk))
    }
    const sockets = child.stdio.filter(pipe => pipe) as Socket[]
    this.handle = {
      pid,
      input: child.stdin.on('error', ignore),
      spare: sockets[3]?.on('error', ignore),
      keepHostAlive(keeps) {
        for (const each of [child, ...sockets]) each[keeps ? 'ref' : 'unref']()
      },
    }
    if (!launch.keepsInputOpen) child.stdin.end(launch.stdin)

    this.released = new Promise(resolve => {
      child.once('close', () => {
        unreleased.delete(this)
        resolve()
      })
    })
    this.ended = new Promise(resolve => {
      const end = (isCutShort: boolean): void => {
        clearTimeout(this.#linger)
        this.#isReading = false
        resolve({ kind: 'exited', code: child.exitCode, signal: child.signalCode, isCutShort })
      }
      // A busy host may reach the timer with output still unread, so the pipes get one more turn.
      const giveUp = (): void => void setImmediate(() => this.#isPaused || end(true))
      child.once('exit', () => {
        if (!launch.readsToEnd) this.#linger = setTimeout(giveUp, LINGER_MS)
      })
      child.once('close', () => end(false))
    })
  }

  pause(): void {
    this.#isPaused = true
    this.#process.stdout?.pause()
    this.#process.stderr?.pause()
  }

  resume(): void {
    if (this.#isPaused) this.#linger?.refresh()
    this.#isPaused = false
    this.#process.stdout?.resume()
    this.#process.stderr?.resume()
  }

  stop(): Promise<void> {
    this.#stopping ??= this.#endTree()
    return this.#stopping
  }

  /** Long after the process has exited, its id may be a stranger's, and then nothing must be signalled. */
  findTree(): (signal: NodeJS.Signals) => void {
    const { exitCode, signalCode } = this.#process
    const hasExited = exitCode !== null || signalCode !== null
    return hasExited && exists(this.#pid) ? ignore : findTree(this.#pid)
  }

  async #endTree(): Promise<void> {
    if (!unreleased.has(this)) return
    this.#isReading = false
    const signalTree = this.findTree()
    signalTree('SIGTERM')
    await this.#releaseOrGrace()
    signalTree('SIGKILL')
    // Whatever holds the pipes now has left the tree, and must not keep the host alive.
    for (const pipe of this.#process.stdio) pipe?.destroy()
    await this.#releaseOrGrace()
  }

  #releaseOrGrace(): Promise<void> {
    return new Promise(resolve => {
      const timer = setTimeout(resolve, GRACE_MS)
      void this.released.then(() => resolve(clearTimeout(timer)))
    })
  }
}

function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return errorCode(error) === 'EPERM'
  }
}

function ignore(): void {}
