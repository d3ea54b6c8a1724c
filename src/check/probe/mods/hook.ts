import { basename } from 'node:path'
import { quoted } from '../../../classic/finding.ts'
import { isFields } from '../../../events/data.ts'
import { type Problem, problem, type Site } from '../../../events/problem.ts'
import type { Step, StepOutcome } from '../../../events/record.ts'
import { toolResult } from '../../../session/rehearsal/stand-ins.ts'
import type { Bench } from '../bench.ts'
import type { Observation, Subject, Verdict } from '../subject.ts'
import type { Spelling } from '../trials/decoys.ts'
import type { Source } from '../trials/source.ts'
import { inputOf, type Series, type Trial } from '../trials/trial.ts'
import { ON_A_CALL } from './plan.ts'
import type { Heard, ModSession } from './session.ts'

const VERDICTS: Partial<Record<StepOutcome, Verdict>> = {
  refused: 'refuses',
  answered: 'answers',
  changed: 'rewrites',
}
/** How the engine words a `$` call that this host does not serve. */
const UNSERVED = /host withholds|host controls|Nothing answers|host has no|no stand-in|No hook answered/
/** At these, `next` does what a refusal was meant to prevent. */
const DOES_WORK = /^(?:tool\.(?:call|run)|prompt\.submit|agent\.spawn|config\.set)$/
const CAUGHT_ON_PURPOSE = /hook (?:failed \(|threw (?!TypeError|ReferenceError)).*`\.catch` answered instead/s

export interface HookPlan extends Pick<Subject, 'site' | 'event' | 'source' | 'series'> {
  sessionOn(bench: Bench): Promise<ModSession>
}

/** One hook of a mod, among the mod's other hooks. */
export class HookSubject implements Subject {
  readonly site: Site
  readonly event: string
  readonly source: Source
  readonly series: readonly Series[]
  readonly spelling: Spelling
  readonly #sessionOn: HookPlan['sessionOn']

  constructor({ site, event, source, series, sessionOn }: HookPlan) {
    this.site = site
    this.event = event
    this.source = source
    this.series = series
    this.#sessionOn = sessionOn
    const holder =
      event === 'tool.check' ? 'e.input' : /PostToolUse|Permission/.test(event) ? 'e.tool_input' : 'e'
    const names: Record<string, string> = { tool_input: holder, tool_name: 'e.tool' }
    this.spelling = {
      argument: name => `${holder}.${name}`,
      field: name => names[name] ?? `e.${name}`,
      isFlat: true,
    }
  }

  async fire(trial: Trial, bench: Bench): Promise<Observation | undefined> {
    const { site, event } = this
    const session = await this.#sessionOn(bench)
    const heard = await session.fire(event, trial)
    if (heard.isOverdue) {
      const waiting = problem(
        'not-probed',
        site,
        `At ${event}, it was still waiting on a \`$\` call when probing gave up.`,
      )
      return { problems: [waiting], isStuck: true }
    }
    const step = this.#ownStep(heard)
    if (!step || step.outcome === 'unmatched' || step.outcome === 'skipped') return undefined
    const problems = [
      ...heard.problems.map(each => excused(each, trial)),
      ...this.#missteps(step, heard, trial),
    ]
    // Refusing after `next` is also how a hook withholds a result, so it must do so for an empty one too.
    const empty = { ...trial, fields: { ...trial.fields, tool_response: toolResult(trial.fields.tool_name) } }
    if (
      this.#refusesLate(heard) &&
      this.#refusesLate(await session.fire(event, ON_A_CALL.includes(event) ? empty : trial))
    ) {
      const message = `At ${event}, it refused after calling \`next\`, when the work had been done.`
      problems.push(problem('denial-after-next', site, message))
    }
    const isStuck = problems.some(({ code }) => code === 'hook-timed-out' || code === 'sandbox-crashed')
    const sendsBack = isFields(heard.outcome) && heard.outcome.blocked === true
    return { verdict: sendsBack ? 'refuses' : VERDICTS[step.outcome], problems, isStuck }
  }

  #ownStep({ steps }: Heard): Step | undefined {
    const { site, event } = this
    return steps.findLast(
      each => each.event === event && each.line === site.line && basename(each.file) === basename(site.file),
    )
  }

  #refusesLate(heard: Heard): boolean {
    const step = this.#ownStep(heard)
    const isLate = heard.runs.length > 0 || step?.why.includes('(after `next`') === true
    return isLate && step?.outcome === 'refused' && DOES_WORK.test(this.event)
  }

  /** What is within the contract, and yet not what the author meant. */
  *#missteps({ changes }: Step, { runs }: Heard, trial: Trial): Generator<Problem> {
    const { site, event } = this
    if (event === 'tool.call' && runs.length > 1)
      yield problem('tool-runs-twice', site, `At ${event}, the tool ran ${runs.length} times for one call.`)

    const isGone = (key: string): boolean =>
      changes.some(({ path, after }) => path === `input.${key}` && after === undefined)
    const dropped =
      ON_A_CALL.includes(event) && !trial.isGuess ? Object.keys(inputOf(trial)).filter(isGone) : []
    if (dropped.length > 0) {
      const message = `At ${event}, its rewrite drops ${quoted(...dropped)}.`
      yield problem('input-fields-dropped', site, message, 'Start the new event with `...e`.')
    }
  }
}

/** A failure that probing itself may have caused is no finding. */
export function excused(found: Problem, { isGuess }: Pick<Trial, 'isGuess'> = {}): Problem {
  const { code, message } = found
  const isOurs =
    UNSERVED.test(message) || (code === 'hook-threw' && (isGuess || CAUGHT_ON_PURPOSE.test(message)))
  return isOurs ? problem('not-probed', found, message) : found
}
