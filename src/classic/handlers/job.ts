import { messageOf } from '../../events/data.ts'
import { MAX_TIMER_MS } from '../../events/limits.ts'
import { withDetail } from '../finding.ts'
import { type Failure, failure, type Reply } from './reply.ts'

/** One run of one handler. It always comes to a reply, whatever the work beneath it does. */
export class Job {
  readonly reply: Promise<Reply>
  /** The reply, or undefined as soon as the job has moved to the background. */
  readonly foreground: Promise<Reply | undefined>
  #resolveReply!: (reply: Reply) => void
  #resolveForeground!: (reply: Reply | undefined) => void
  #timer: NodeJS.Timeout | undefined
  #controller: AbortController | undefined
  #onCancel: (() => void) | undefined
  #isBackground = false
  #isSettled = false

  constructor() {
    this.reply = new Promise(resolve => {
      this.#resolveReply = resolve
    })
    this.foreground = new Promise(resolve => {
      this.#resolveForeground = resolve
    })
  }

  get isBackground(): boolean {
    return this.#isBackground
  }

  /** Aborts when the job is cancelled. Made on demand, because a signal costs more than a callback. */
  get signal(): AbortSignal {
    this.#controller ??= new AbortController()
    if (this.#isSettled) this.#controller.abort()
    return this.#controller.signal
  }

  start(timeoutMs: number, work: () => Promise<Reply>): void {
    if (this.#isSettled) return
    const timedOut = (): void =>
      this.cancel(
        failure('timed-out', 'handler-timed-out', `it timed out after ${Math.round(timeoutMs) / 1000} s`),
      )
    this.#timer = setTimeout(timedOut, Math.min(timeoutMs, MAX_TIMER_MS))
    work().then(
      reply => this.#settle(reply),
      error => this.cancel(failure('crashed', 'handler-crashed', withDetail('it failed', messageOf(error)))),
    )
  }

  /** Says how to stop the work. */
  onCancel(stop: () => void): void {
    this.#onCancel = stop
    if (this.#isSettled) stop()
  }

  moveToBackground({ keepsTimeout }: { readonly keepsTimeout: boolean }): void {
    if (this.#isSettled) return
    if (!keepsTimeout) clearTimeout(this.#timer)
    this.#isBackground = true
    this.#resolveForeground(undefined)
  }

  /** Replies at once with `reason`, and stops the work. */
  cancel(reason: Failure): void {
    if (this.#isSettled) return
    this.#settle(reason)
    this.#controller?.abort()
    this.#onCancel?.()
  }

  #settle(reply: Reply): void {
    this.#isSettled = true
    clearTimeout(this.#timer)
    this.#resolveForeground(reply)
    this.#resolveReply(reply)
  }
}
