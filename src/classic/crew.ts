import type { Handler } from '../config/types.ts'
import { bigintsAsText } from '../events/data.ts'
import { onAbort } from '../system/abort.ts'
import type { Account } from './account.ts'
import { toProblem } from './finding.ts'
import { Job } from './handlers/job.ts'
import { failure, type Reply } from './handlers/reply.ts'
import type { Resources } from './handlers/resources.ts'
import { startTask } from './handlers/start.ts'
import type { Task } from './handlers/task.ts'
import type { RunOptions } from './options.ts'
import { readBackground } from './read/background.ts'
import { judge } from './read/judge.ts'
import { RAN } from './read/reading.ts'
import type { Firing, Scene } from './scene.ts'
import { type Chosen, isChosen } from './select/choose.ts'

const MOST_MODEL_HANDLERS_AT_ONCE = 12
const ENDED = failure(
  'crashed',
  'handler-cut-off',
  'it was still running when the session ended, and was stopped',
)

/** Runs one session's chosen handlers, and knows which are still at work. */
export class Crew {
  readonly #resources: Resources
  readonly #jobs = new Set<Job>()
  readonly #deliveries = new Set<Promise<void>>()
  #isClosed = false

  constructor(resources: Resources) {
    this.#resources = resources
  }

  /** Starts the chosen handlers together, and resolves to an account of every choice, in order. */
  async run(
    choices: readonly (Chosen | Account)[],
    firing: Firing,
    { signal, boundMs }: RunOptions,
  ): Promise<Account[]> {
    this.#throwIfStopped(signal)
    const json = JSON.stringify(firing.stdin, bigintsAsText)
    const jobs: Job[] = []
    const modelJobs: Job[] = []
    const accounts = choices.map(choice => {
      if (!isChosen(choice)) return choice
      const job = new Job()
      const usesModel = choice.handler.type === 'prompt' || choice.handler.type === 'agent'
      const ahead = usesModel ? modelJobs.at(-MOST_MODEL_HANDLERS_AT_ONCE) : undefined
      jobs.push(job)
      if (usesModel) modelJobs.push(job)
      return this.#runOne(choice, { ...firing, json, job }, boundMs, ahead)
    })
    const cancel = (): void => {
      for (const job of jobs) if (!job.isBackground) job.cancel(ENDED)
    }
    const forget = signal && onAbort(signal, cancel)
    try {
      const settled = await Promise.all(accounts)
      // Handlers that were cut off have decided nothing, which must not pass for consent.
      this.#throwIfStopped(signal)
      return settled
    } finally {
      forget?.()
    }
  }

  /** Resolves once no background handler is left, and their results are delivered. */
  async idle(): Promise<void> {
    while (this.#deliveries.size > 0) await Promise.all(this.#deliveries)
  }

  async close(): Promise<void> {
    this.#isClosed = true
    for (const job of this.#jobs) job.cancel(ENDED)
    await Promise.all([this.idle(), this.#resources.release()])
  }

  async #runOne(
    chosen: Chosen,
    firing: Firing & Pick<Task, 'json' | 'job'>,
    boundMs: number | undefined,
    ahead: Job | undefined,
  ): Promise<Account> {
    const { handler } = chosen
    const { job } = firing
    const resources = this.#resources
    const findings = [...chosen.findings]
    const task: Task = {
      ...firing,
      handler,
      resources,
      failsClosed: this.#failsClosed(handler),
      whyNoAllow: whyNoAllow(chosen),
      notice: finding => findings.push(finding),
    }
    this.#jobs.add(job)
    void job.reply.then(reply => {
      this.#jobs.delete(job)
      resources.options.onReply?.(reply)
    })
    if (ahead) await ahead.reply
    const startedAt = performance.now()
    startTask(task, boundMs)
    const reply = await job.foreground
    const ms = performance.now() - startedAt
    if (reply) {
      const account = judge(reply, task, resources.options.dataDir)
      return { ...account, findings: [...account.findings, ...findings], ms }
    }
    const delivery = job.reply
      .then(late => this.#deliver(late, task))
      .finally(() => this.#deliveries.delete(delivery))
    this.#deliveries.add(delivery)
    return {
      handler,
      outcome: 'background',
      why: 'it runs in the background, so it decides nothing',
      findings,
      share: RAN,
      ms,
    }
  }

  #failsClosed(handler: Handler): boolean {
    if (handler.type === 'command' && (handler.async || handler.asyncRewake)) return false
    return (
      ('onFailure' in handler && handler.onFailure === 'block') ||
      this.#resources.options.failsClosed(handler)
    )
  }

  #deliver(reply: Reply, scene: Scene): void {
    const { dataDir, report, onBackground } = this.#resources.options
    const { findings, ...result } = readBackground(reply, scene, dataDir)
    for (const finding of findings) report(toProblem(finding, scene.handler))
    if (result.context.length > 0 || result.wake !== undefined) onBackground(result)
  }

  #throwIfStopped(signal: AbortSignal | undefined): void {
    signal?.throwIfAborted()
    if (this.#isClosed) throw new Error('The session has ended, so its hooks cannot run.')
  }
}

function whyNoAllow({ handler, isUnsure }: Chosen): string | undefined {
  if (!handler.mayAllow) return 'its file holds an invalid handler that might have denied'
  return isUnsure ? 'it may not be meant for this call' : undefined
}
