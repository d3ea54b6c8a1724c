import { homedir } from 'node:os'
import type { Configuration, Handler } from '../config/types.ts'
import { CLASSIC_EVENTS, type ClassicEvent } from '../events/classic/table.ts'
import type { Fields } from '../events/data.ts'
import { type Account, toStep } from './account.ts'
import { Crew } from './crew.ts'
import { toProblem } from './finding.ts'
import { fold, withLosses } from './fold.ts'
import { Resources } from './handlers/resources.ts'
import type { ExplainOptions, Part, RunnerOptions, RunOptions } from './options.ts'
import { type ClassicOutcome, NO_OUTCOME } from './outcome.ts'
import { choose } from './select/choose.ts'
import { Roster } from './select/roster.ts'
import { RuleTester } from './select/rule.ts'

/** One session's classic handlers: it selects them, runs them, reads their replies and folds those into one. */
export class ClassicRunner {
  readonly #options: RunnerOptions
  readonly #roster: Roster
  readonly #resources: Resources
  readonly #crew: Crew

  constructor(options: RunnerOptions) {
    this.#options = options
    this.#roster = new Roster(options.configuration)
    this.#resources = new Resources(options)
    this.#crew = new Crew(this.#resources)
  }

  /** Whether any handler is listed on the event, even one that is switched off. */
  has(event: ClassicEvent, part?: Part): boolean {
    return this.#roster.entries(event, part).length > 0
  }

  /** False when `run` would have nothing to run or report. It reads only the field that matchers test. */
  mayRun(event: ClassicEvent, stdin: Fields, part?: Part): boolean {
    return !this.#roster.match(event, stdin, part).isQuiet
  }

  /** Rejects only when `signal` aborts or the runner is closed. Handlers run in `stdin.cwd`. */
  async run(event: ClassicEvent, stdin: Fields, options: RunOptions = {}): Promise<ClassicOutcome> {
    const matching = this.#roster.match(event, stdin, options.part)
    if (matching.isQuiet && !options.notes) return NO_OUTCOME

    const { projectDir, env } = this.#options
    const cwd = typeof stdin.cwd === 'string' ? stdin.cwd : projectDir
    const firing = { event, row: CLASSIC_EVENTS[event], stdin, cwd }
    const rules = new RuleTester(firing, env.HOME ?? homedir())
    const choices = await choose(matching, firing, (rule, source) =>
      rules.test(rule, this.#resources.projectOf(source)),
    )
    const accounts = await this.#crew.run(choices, firing, options)
    const outcome = fold(accounts)
    for (const account of accounts) this.#conclude(withLosses(account, outcome, accounts), options)
    return outcome
  }

  /** Explains the handlers of an event that never reached them. */
  skip(event: ClassicEvent, why: string, { part, notes, depth = 0 }: ExplainOptions): void {
    if (!notes) return
    for (const { handler, whyOff } of this.#roster.entries(event, part)) {
      notes.steps.push(toStep({ handler, outcome: 'skipped', why: whyOff ?? why, findings: [] }, depth))
    }
  }

  /** The handlers on an event that are switched on. */
  handlersOn(event: ClassicEvent): Handler[] {
    return this.#roster.entries(event).flatMap(({ handler, whyOff }) => (whyOff ? [] : [handler]))
  }

  /** Turns on a skill's handlers, or with `agentId` a subagent's, which hear only its events. Returns the undo. */
  add(handlers: readonly Handler[], agentId?: string): () => void {
    return this.#roster.add(handlers, agentId)
  }

  /** Added handlers, background handlers and environment files all stay. */
  reconfigure(configuration: Configuration): void {
    this.#roster.reconfigure(configuration)
    this.#resources.reconfigure(configuration)
  }

  /** The shell lines that handlers wrote to `CLAUDE_ENV_FILE`. */
  shellPrelude(): Promise<string> {
    return this.#resources.envFiles.read()
  }

  /** Resolves once every background handler has finished. */
  idle(): Promise<void> {
    return this.#crew.idle()
  }

  /** Ends every handler that still runs, and resolves when their processes are gone. Safe to repeat. */
  close(): Promise<void> {
    return this.#crew.close()
  }

  #conclude(account: Account, { notes, depth = 0 }: ExplainOptions): void {
    const { handler, share, findings } = account
    notes?.steps.push(toStep(account, depth))
    for (const finding of findings) {
      const problem = toProblem(finding, handler)
      notes?.problems.push(problem)
      this.#options.report(problem)
    }
    for (const text of share?.systemMessages ?? []) this.#options.onMessage(handler.plugin, text)
    const succeeded = share?.errors === 0 && !share.blocked
    if (succeeded && handler.once && handler.source.kind === 'skill') this.#roster.spend(handler)
  }
}
