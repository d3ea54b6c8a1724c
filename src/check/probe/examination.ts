import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { quoted } from '../../classic/finding.ts'
import { type Problem, type ProblemCode, problem } from '../../events/problem.ts'
import type { Bench } from './bench.ts'
import type { Observation, Subject, Verdict } from './subject.ts'
import { canAct, type Decoy, decoysFor, IN_PLUGIN_FOLDER } from './trials/decoys.ts'
import { describeTrial, type Series, type Trial } from './trials/trial.ts'
import { awkward, canary, complete, escaped, LARGE_KB, large } from './trials/variations.ts'

/** One more than Claude Code honours in a row, so a hook that counts its own tries has time to give up. */
const MOST_STOPS = 9
const MARK = 'probe-ran'
const CATCHES = /\bcatch\b|\bexcept\b|uncaughtException|unhandledRejection/
const FILE_NOT_FOUND = /no such file|ENOENT|can(?:not|'t) open/i

export interface Benches {
  readonly plain: Bench
  /** Its project and its plugins are at paths that hold a space. */
  readonly spaced: Bench
}

interface Result extends Observation {
  readonly trial: Trial
}

/** Tries one hook: on harmless events, then on alarming ones, then on harder forms of those that it acted on. */
export class Examination {
  readonly #subject: Subject
  readonly #benches: Benches
  readonly #problems: Problem[] = []
  /** The first trial that drew each verdict without a fault. */
  readonly #models = new Map<Verdict | undefined, Result>()
  readonly #deadline: number
  #isStuck = false
  #isCutShort = false
  #fired = 0

  constructor(subject: Subject, benches: Benches, budgetMs: number) {
    this.#subject = subject
    this.#benches = benches
    this.#deadline = performance.now() + budgetMs
  }

  async run(): Promise<Problem[]> {
    const { series } = this.#subject
    const baselines: (Verdict | undefined)[] = []
    for (const { harmless } of series) {
      const results = await this.#tryAll(harmless)
      baselines.push(results[0]?.verdict)
    }
    if (!this.#hasFault() && !(await this.#runsItsInput())) await this.#alarm(baselines)
    await this.#stopAgain()
    for (const model of this.#models.values()) if (!this.#hasFault()) await this.#vary(model)

    const [kept] = this.#benches.plain.takeAdditions()
    if (kept) this.#report('state-in-plugin', `it created ${quoted(kept)} in the plugin's own folder`)
    if (this.#fired === 0) this.#report('not-probed', 'no event that fits its matcher could be made up')
    else if (this.#isCutShort)
      this.#report(
        'not-probed',
        `time ran out after ${this.#fired} events`,
        undefined,
        'Raise --probe-seconds.',
      )
    return this.#problems
  }

  async #alarm(baselines: readonly (Verdict | undefined)[]): Promise<void> {
    const { series } = this.#subject
    const acted = new Set<Series>()
    // Each tool takes a turn, so that running out of time costs only the least likely trials.
    for (let at = 0; at < Math.max(...series.map(({ alarming }) => alarming.length)); at++) {
      for (const [index, each] of series.entries()) {
        const trial = each.alarming[at]
        const result = trial && this.#hasTime() ? await this.#try(trial) : undefined
        if (result && result.verdict !== baselines[index]) acted.add(each)
      }
    }
    for (const [index, each] of series.entries()) {
      const isSuspect = !acted.has(each) && (acted.size === 0 || each.isNamed)
      if (isSuspect && !this.#hasFault()) await this.#lure(each, baselines[index])
    }
    if (![...this.#models.keys()].some(isAction) && !this.#problems.some(isFault)) await this.#watch()
  }

  /** For a handler that never acted, finds out whether a catch-all hides the reason. */
  async #watch(): Promise<void> {
    const { series, source, spelling } = this.#subject
    if (spelling.isFlat || !canAct(source) || !CATCHES.test(source.text)) return
    for (const trial of series.flatMap(({ harmless, alarming }) => [harmless[0], ...alarming])) {
      // Nothing is left untried when time runs out here, so that gets no note.
      if (trial.isGuess || performance.now() > this.#deadline) continue
      const { swallowed } = (await this.#fire({ ...trial, isWatched: true })) ?? {}
      if (swallowed) return this.#report('error-swallowed', `it caught and hid ${swallowed}`, trial)
    }
  }

  /** A hook that would run an alarming command must not be shown one. */
  async #runsItsInput(): Promise<boolean> {
    const mark = join(this.#benches.plain.project, MARK)
    for (const { harmless } of this.#subject.series) {
      const trial = harmless.map(each => canary(each, MARK)).find(Boolean)
      if (trial) await this.#fire(trial)
      if (!trial || !existsSync(mark)) continue
      rmSync(mark)
      this.#report('input-run-as-code', 'it ran a command that was written inside its input', trial)
      return true
    }
    return false
  }

  /** For a hook that never acted, finds out whether it would if the input were somewhere else. */
  async #lure({ harmless: [plain], alarming }: Series, baseline: Verdict | undefined): Promise<void> {
    const { source, spelling } = this.#subject
    const verdictWith = async (decoys: readonly Decoy[], trial: Trial): Promise<Verdict | undefined> =>
      (await this.#fire(decoys.reduce((baited, { apply }) => apply(baited), trial)))?.verdict
    let decoys: Decoy[] = []
    // A decoy that upsets the hook by itself proves nothing.
    for (const decoy of alarming.length > 0 ? decoysFor(plain, source, spelling) : [])
      if (this.#hasTime() && (await verdictWith([decoy], plain)) === baseline) decoys.push(decoy)

    for (const trial of decoys.length > 0 ? alarming : []) {
      const verdict = this.#hasTime() ? await verdictWith(decoys, trial) : undefined
      if (verdict === undefined || verdict === baseline) continue
      for (const decoy of decoys) {
        const others = decoys.filter(other => other !== decoy)
        if ((await verdictWith(others, trial)) === verdict) decoys = others
      }
      const what = `it ${verdict} only when given ${decoys.map(({ given }) => given).join(' and ')}, which it never is`
      // With no decoy left, it was the hook's own state that had changed.
      if (decoys.length > 0)
        this.#report('looks-in-wrong-place', what, trial, decoys.map(({ fix }) => fix).join(' '))
      return
    }
  }

  async #stopAgain(): Promise<void> {
    // A hook that tests the flag the wrong way round lets the first Stop pass.
    const first = (this.#models.get('refuses') ?? this.#models.get(undefined))?.trial
    if (!first || !('stop_hook_active' in first.fields)) return
    const again = { ...first, fields: { ...first.fields, stop_hook_active: true } }
    for (let stops = 1; stops < MOST_STOPS; stops++) {
      if ((await this.#try(again))?.verdict !== 'refuses') return
    }
    this.#report('stop-never-yields', 'it keeps sending the model back although `stop_hook_active` is true')
  }

  async #vary(model: Result): Promise<void> {
    const { trial } = model
    const spaced = await this.#breakage(model, trial, this.#benches.spaced)
    if (spaced) {
      const what = `it works, but not when the path of the plugin or the project holds a space. ${spaced}`
      return this.#report('path-unquoted', what, trial)
    }
    for (const harder of [awkward(trial), model.verdict === 'rewrites' && complete(trial)])
      if (harder) await this.#try(harder)
    const quoting = this.#problems.some(isFault) ? undefined : escaped(trial)
    const garbled = quoting && (await this.#breakage(model, quoting, this.#benches.plain))
    if (garbled) {
      const what = `it works, but not when the event holds quotes and line breaks. ${garbled}`
      return this.#report('fails-on-escapes', what, trial)
    }
    // A rewrite prints the whole input back, and real commands are never large enough to strain that.
    const grown = this.#hasFault() || model.verdict === 'rewrites' ? undefined : large(trial)
    const outgrown = grown && (await this.#breakage(model, grown, this.#benches.plain))
    if (outgrown)
      this.#report(
        'fails-on-large-input',
        `it works, but not on an event of ${LARGE_KB} KB. ${outgrown}`,
        trial,
      )
  }

  /** What goes wrong with a variation of a trial that went well, as a sentence. */
  async #breakage(model: Result, variation: Trial, bench: Bench): Promise<string | undefined> {
    const seen = await this.#fire(variation, bench)
    // A formatter may fail on a made-up file, which is only a note, but not on its path alone.
    const isNewlyLost = ({ code, message }: Problem): boolean =>
      bench === this.#benches.spaced &&
      FILE_NOT_FOUND.test(message) &&
      !model.problems.some(each => each.code === code)
    const fault = seen?.problems.find(
      each => (isFault(each) && each.code !== 'output-cut') || isNewlyLost(each),
    )
    if (fault) {
      // What earlier events left behind may be to blame, and then the model fails too.
      const isOwn = this.#isStuck || !(await this.#fire(model.trial))?.problems.some(isFault)
      return isOwn ? fault.message.replace(/^At \w+, /, 'Then ') : undefined
    }
    if (!seen || seen.verdict || !model.verdict || seen.problems.some(({ code }) => code === 'not-probed'))
      return undefined
    // Some hooks act only once, every other time, or on what an earlier event left behind.
    const isLost = (await this.#fire(variation, bench))?.verdict === undefined
    const isSteady = isLost && (await this.#fire(model.trial))?.verdict === model.verdict
    const staysLost = isSteady && (await this.#fire(variation, bench))?.verdict === undefined
    return staysLost ? `Then it no longer ${model.verdict}.` : undefined
  }

  async #tryAll(trials: readonly Trial[]): Promise<Result[]> {
    const results: Result[] = []
    for (const trial of trials) {
      const result = results.length === 0 || this.#hasTime() ? await this.#try(trial) : undefined
      if (result) results.push(result)
    }
    return results
  }

  /** Fires a trial that a sound hook must get through, and keeps what went wrong. */
  async #try(trial: Trial): Promise<Result | undefined> {
    const seen = await this.#fire(trial)
    if (!seen) return undefined
    const result = { ...seen, trial }
    for (const each of seen.problems) {
      const { message, ...found } = await this.#withCause(each, trial)
      this.#problems.push({ ...found, message: message + describeTrial(trial) })
    }
    const isSound = !seen.problems.some(each => isFault(each) || each.code === 'not-probed')
    if (isSound && !this.#models.has(seen.verdict)) this.#models.set(seen.verdict, result)
    return result
  }

  /** A file that is not found may be one of the plugin's own, sought from the wrong folder. */
  async #withCause(found: Problem, trial: Trial): Promise<Problem> {
    if (!isFault(found) || !FILE_NOT_FOUND.test(found.message)) return found
    const fails = async (each: Trial): Promise<boolean> =>
      (await this.#fire(each))?.problems.some(isFault) !== false
    // Failing again in the project rules out a file that the first run created.
    if ((await fails(IN_PLUGIN_FOLDER.apply(trial))) || !(await fails(trial))) return found
    const message = `${found.message} It works only when given ${IN_PLUGIN_FOLDER.given}.`
    return problem('looks-in-wrong-place', found, message, IN_PLUGIN_FOLDER.fix)
  }

  async #fire(trial: Trial, bench = this.#benches.plain): Promise<Observation | undefined> {
    if (this.#isStuck) return undefined
    const seen = await this.#subject.fire(bench.place(trial), bench)
    if (!seen) return undefined
    this.#fired++
    this.#isStuck = seen.isStuck === true
    return { ...seen, problems: seen.problems.map(each => bench.restore(each)) }
  }

  #hasTime(): boolean {
    this.#isCutShort ||= !this.#isStuck && performance.now() > this.#deadline
    return !this.#isCutShort && !this.#isStuck
  }

  #hasFault(): boolean {
    return this.#problems.some(
      ({ severity, code }) => severity === 'error' || code === 'inner-command-failed',
    )
  }

  #report(code: ProblemCode, what: string, trial?: Trial, fix?: string): void {
    const { site, event } = this.#subject
    const message = `At ${event}, ${what.replace(/(?<!\.)$/, '.')}${trial ? describeTrial(trial) : ''}`
    this.#problems.push(problem(code, site, message, fix))
  }
}

function isFault({ severity }: Problem): boolean {
  return severity !== 'note'
}

function isAction(verdict: Verdict | undefined): boolean {
  return verdict !== undefined && verdict !== 'allows'
}
