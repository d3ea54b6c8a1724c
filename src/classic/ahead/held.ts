import type { Child, Launch } from '../../system/process/child.ts'
import type { Children } from '../../system/process/children.ts'
import { GATE } from './gate.ts'
import type { Interpreter } from './interpreters.ts'

/** As much of a process as a command handler needs. */
export type Running = Pick<Child, 'ended' | 'stop'>

/** One process that was started as `launch` would be, and waits at its gate. It keeps nothing alive till it is let go. */
export class Held {
  /** False if it ended, or printed anything, before it reached the gate. */
  readonly arrival: Promise<boolean>
  readonly gone: Promise<unknown>
  readonly #child: Child
  #state: 'starting' | 'ready' | 'let-go' | 'running' | 'dismissed' = 'starting'
  #onOutput: Launch['onOutput'] = () => this.dismiss()
  #onRunning: (() => void) | undefined

  constructor(launch: Launch, interpreter: Interpreter, children: Children) {
    this.#child = children.start({
      ...launch,
      env: { ...launch.env, ...interpreter.holding(launch.env) },
      keepsInputOpen: true,
      spareDescriptor: GATE,
      onOutput: (stream, chunk) => this.#onOutput(stream, chunk),
    })
    this.#child.handle?.keepHostAlive(false)
    this.gone = this.#child.ended
    this.arrival = new Promise(resolve => {
      this.#child.handle?.spare?.on('data', () => {
        this.#advance()
        resolve(this.isReady)
      })
      void this.gone.then(() => resolve(false))
    })
  }

  get isReady(): boolean {
    return this.#state === 'ready'
  }

  /** Its hold exits when the gate closes. */
  dismiss(): void {
    this.#state = 'dismissed'
    this.#child.handle?.spare?.destroy()
  }

  /** Lets the hook run. If the process turns out to have died at the gate, `startAfresh` takes its place. */
  letGo({ stdin = '', onOutput }: Launch, startAfresh: () => Running): Running {
    // Until the hold answers, output may be a shell's last words on an interpreter that was killed.
    const early: Parameters<Launch['onOutput']>[] = []
    this.#state = 'let-go'
    this.#onOutput = (...output) => early.push(output)
    this.#onRunning = () => {
      this.#onOutput = onOutput
      for (const output of early) onOutput(...output)
    }
    this.#open(stdin)

    let running: Running = this.#child
    let isStopped = false
    return {
      ended: this.#child.ended.then(ending => {
        if (this.#state === 'running' || isStopped) return ending
        running = startAfresh()
        return running.ended
      }),
      stop() {
        isStopped = true
        return running.stop()
      },
    }
  }

  #open(stdin: string): void {
    const { handle } = this.#child
    if (!handle) return
    const open = (): void => void handle.spare?.write('.')
    handle.keepHostAlive(true)
    handle.input.write(stdin)
    // An ordinary start finds its input whole and ended, unless that is more than the socket takes at once.
    if (handle.input.writableLength > 0) {
      handle.input.end()
      open()
    } else handle.input.end(open)
  }

  #advance(): void {
    if (this.#state === 'starting') this.#state = 'ready'
    if (this.#state !== 'let-go') return
    this.#state = 'running'
    this.#child.handle?.spare?.destroy()
    this.#onRunning?.()
  }
}
