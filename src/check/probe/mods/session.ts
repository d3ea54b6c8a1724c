import type { Plugin } from '../../../config/types.ts'
import type { Fields } from '../../../events/data.ts'
import type { Problem } from '../../../events/problem.ts'
import type { DispatchRecord, Step } from '../../../events/record.ts'
import { HookEngine } from '../../../session/engine.ts'
import type { Host } from '../../../session/host.ts'
import { fire } from '../../../session/rehearsal/fire.ts'
import { toolResult } from '../../../session/rehearsal/stand-ins.ts'
import type { HookSession } from '../../../session/session.ts'
import { untilAborted } from '../../../system/abort.ts'
import type { Bench } from '../bench.ts'
import { optionsFor } from '../subject.ts'
import { inputOf, type Trial } from '../trials/trial.ts'
import { classicNameOf, ON_A_CALL } from './plan.ts'

/** Past a hook's own budget and its `.catch`, so this only ends a wait on a `$` call. */
const LONGEST_WAIT_MS = 13_000

/** Nothing that a mod asks for leaves the machine, and a person always picks the first choice. */
const HOST: Host = {
  answers: { 'http.*': false, 'mcp.*': false, 'model.*': false },
  ask: question => (question.kind === 'choice' ? question.options[0] : true),
  onNotice: () => {},
  onPrompt: () => {},
  runTool: ({ tool }) => toolResult(tool),
}

/** All that came of one event. */
export interface Heard {
  readonly steps: Step[]
  readonly problems: Problem[]
  /** The input that reached the tool's stand-in, each time that it ran. */
  readonly runs: Fields[]
  outcome?: unknown
  isOverdue: boolean
}

/** One plugin's mod, loaded on a bench without its classic handlers or servers. */
export class ModSession {
  readonly #signal: AbortSignal
  #heard = nothingHeard()
  #asks = false
  #engine: HookEngine | undefined
  #session: HookSession | undefined

  constructor(signal: AbortSignal) {
    this.#signal = signal
  }

  /** Resolves to what went wrong as it started. Rejects with a `LoadError` if it cannot load. */
  async start(plugin: Plugin, bench: Bench): Promise<Problem[]> {
    this.#engine = await HookEngine.create(
      {
        plugins: [
          { path: bench.install(plugin.root), tier: plugin.tier, options: optionsFor(plugin, bench) },
        ],
        dataDir: bench.dataDir,
        host: { ...HOST, checkPermission: () => ({ decision: this.#asks ? 'ask' : 'allow' }) },
        onProblem: found => this.#heard.problems.push(found),
        onRecord: ({ steps }: DispatchRecord) => this.#heard.steps.push(...steps),
      },
      { select: configuration => ({ ...configuration, handlers: [], mcpServers: {} }) },
    )
    // What reading the folder reports has been reported already.
    this.#heard = nothingHeard()
    const { project: cwd, transcriptPath, env } = bench
    this.#session = await this.#engine.openSession({ cwd, transcriptPath, env }, async () => {})
    const { problems } = this.#heard
    const starting = { fields: { cwd, surface: null, isInteractive: true } }
    return [...problems, ...(await this.fire('session.start', starting)).problems]
  }

  async fire(event: string, trial: Trial): Promise<Heard> {
    const heard = nothingHeard()
    const limit = AbortSignal.any([this.#signal, AbortSignal.timeout(LONGEST_WAIT_MS)])
    this.#heard = heard
    this.#asks = event === 'classic.PermissionRequest'
    // A rejection is what lies beneath the hooks failing. Their own failures arrive as problems.
    heard.outcome = await untilAborted(this.#raise(event, trial, heard), limit).catch(() => {})
    this.#signal.throwIfAborted()
    heard.isOverdue = limit.aborted
    return heard
  }

  async close(): Promise<void> {
    await this.#session?.release()
    await this.#engine?.close()
  }

  async #raise(event: string, trial: Trial, { runs }: Heard): Promise<unknown> {
    const session = this.#session as HookSession
    const { fields } = trial
    if (!ON_A_CALL.includes(event)) return fire(session, classicNameOf(event) ?? event, fields, undefined)
    return session.callTool({ tool: String(fields.tool_name), input: inputOf(trial) }, input => {
      runs.push(input)
      return fields.tool_response
    })
  }
}

function nothingHeard(): Heard {
  return { steps: [], problems: [], runs: [], isOverdue: false }
}
