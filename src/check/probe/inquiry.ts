import { type Problem, type ProblemCode, problem } from '../../events/problem.ts'
import type { Bench } from './bench.ts'
import type { Observation, Subject, Verdict } from './subject.ts'
import { IN_PLUGIN_FOLDER } from './trials/decoys.ts'
import { describeTrial, type Trial } from './trials/trial.ts'

export const FILE_NOT_FOUND = /no such file|ENOENT|can(?:not|'t) open/i

export interface Benches {
  readonly plain: Bench
  /** Its project and its plugins are at paths that hold a space. */
  readonly spaced: Bench
}

export interface Result extends Observation {
  readonly trial: Trial
}

/** Fires trials at one hook, and keeps the time and all that was found. */
export class Inquiry {
  readonly subject: Subject
  readonly benches: Benches
  readonly problems: Problem[] = []
  /** The first trial that drew each verdict without a fault. */
  readonly models = new Map<Verdict | undefined, Result>()
  readonly #deadline: number
  isStuck = false
  isCutShort = false
  fired = 0

  constructor(subject: Subject, benches: Benches, budgetMs: number) {
    this.subject = subject
    this.benches = benches
    this.#deadline = performance.now() + budgetMs
  }

  get isLate(): boolean {
    return performance.now() > this.#deadline
  }

  async tryAll(trials: readonly Trial[]): Promise<Result[]> {
    const results: Result[] = []
    for (const trial of trials) {
      const result = results.length === 0 || this.hasTime() ? await this.try(trial) : undefined
      if (result) results.push(result)
    }
    return results
  }

  /** Fires a trial that a sound hook must get through, and keeps what went wrong. */
  async try(trial: Trial): Promise<Result | undefined> {
    const seen = await this.fire(trial)
    if (!seen) return undefined
    const result = { ...seen, trial }
    for (const each of seen.problems) {
      const { message, ...found } = await this.#withCause(each, trial)
      this.problems.push({ ...found, message: message + describeTrial(trial) })
    }
    const isSound = !seen.problems.some(each => isFault(each) || each.code === 'not-probed')
    if (isSound && !this.models.has(seen.verdict)) this.models.set(seen.verdict, result)
    return result
  }

  async fire(trial: Trial, bench = this.benches.plain): Promise<Observation | undefined> {
    if (this.isStuck) return undefined
    const seen = await this.subject.fire(bench.place(trial), bench)
    if (!seen) return undefined
    this.fired++
    this.isStuck = seen.isStuck === true
    return { ...seen, problems: seen.problems.map(each => bench.restore(each)) }
  }

  hasTime(): boolean {
    this.isCutShort ||= !this.isStuck && this.isLate
    return !this.isCutShort && !this.isStuck
  }

  hasFault(): boolean {
    return this.problems.some(({ severity, code }) => severity === 'error' || code === 'inner-command-failed')
  }

  report(code: ProblemCode, what: string, trial?: Trial, fix?: string): void {
    const { site, event } = this.subject
    const message = `At ${event}, ${what.replace(/(?<!\.)$/, '.')}${trial ? describeTrial(trial) : ''}`
    this.problems.push(problem(code, site, message, fix))
  }

  /** A file that is not found may be one of the plugin's own, sought from the wrong folder. */
  async #withCause(found: Problem, trial: Trial): Promise<Problem> {
    if (!isFault(found) || !FILE_NOT_FOUND.test(found.message)) return found
    const fails = async (each: Trial): Promise<boolean> =>
      (await this.fire(each))?.problems.some(isFault) !== false
    // Failing again in the project rules out a file that the first run created.
    if ((await fails(IN_PLUGIN_FOLDER.apply(trial))) || !(await fails(trial))) return found
    const message = `${found.message} It works only when given ${IN_PLUGIN_FOLDER.given}.`
    return problem('looks-in-wrong-place', found, message, IN_PLUGIN_FOLDER.fix)
  }
}

export function isFault({ severity }: Problem): boolean {
  return severity !== 'note'
}
