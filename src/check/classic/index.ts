import type { Handler } from '../../config/types.ts'
import { Run } from '../command/run.ts'
import type { Finding } from '../finding.ts'
import type { Script } from '../scripts/script.ts'
import type { Target } from '../target.ts'
import { checkAnswers } from './answers.ts'
import { checkDifferences } from './differences.ts'
import { checkExits } from './exits.ts'
import { checkFields } from './fields.ts'
import { checkInput } from './input.ts'
import { checkMatcher } from './matcher.ts'
import { checkRule } from './rule.ts'
import type { Subject } from './subject.ts'
import { checkVariables } from './variables.ts'

export interface HandlerReading {
  readonly handler: Handler
  readonly findings: readonly Finding[]
  /** What a command handler starts. */
  readonly run: Run | undefined
}

/** Reads every classic handler, and the scripts that they run. */
export async function readHandlers(target: Target): Promise<HandlerReading[]> {
  const known = new Map<string, Script>()
  const runs: Run[] = []
  for (const handler of target.handlers) {
    if (handler.type === 'command') runs.push(await Run.trace(handler, target, known))
  }
  const subjects = runs.flatMap(run => subjectsOf(run, runs))
  const readings: HandlerReading[] = []
  for (const handler of target.handlers) {
    const run = runs.find(each => each.handler === handler)
    const neighbours = subjects.filter(each => each.handler.file === handler.file)
    const findings = [
      ...checkMatcher(handler),
      ...[
        await checkRule(
          handler,
          target.handlers.filter(({ file }) => file === handler.file),
        ),
      ].filter(each => !!each),
      ...checkFields(handler),
      ...(run?.findings ?? []),
      ...neighbours
        .filter(subject => subject.handler === handler)
        .flatMap(subject => [
          ...checkVariables(subject, target),
          ...checkInput(subject),
          ...checkExits(subject),
          ...checkAnswers(subject),
          ...checkDifferences(subject, neighbours),
        ]),
    ]
    readings.push({ handler, findings, run })
  }
  return readings
}

function subjectsOf({ handler, uses }: Run, runs: readonly Run[]): Subject[] {
  const company = uses.map(({ script }) => script)
  return uses.map(use => {
    const sharing = runs.filter(run => run.uses.some(({ script }) => script === use.script))
    return { ...use, handler, company, sharers: [handler, ...sharing.map(run => run.handler)] }
  })
}
