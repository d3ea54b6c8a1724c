import type { Printed } from '../../../classic/handlers/reply.ts'
import type { ClassicOutcome } from '../../../classic/index.ts'
import type { CommandHandler } from '../../../config/types.ts'
import { type Problem, type ProblemCode, problem } from '../../../events/problem.ts'
import type { Source } from '../trials/source.ts'

/** One run of a command, and what the engine made of it. */
export interface Evidence extends Printed {
  readonly handler: CommandHandler
  readonly source: Source
  readonly outcome: ClassicOutcome
  readonly problems: readonly Problem[]
  /** The line of stderr that tells of a crash. */
  readonly crash: string | undefined
  /** A failure may come from what probing made up or left out. */
  readonly isGuess: boolean
}

const REFUSAL =
  /\b(?:block(?:ed|ing)?|den(?:y|ied|ying)|refus\w+|reject\w*|forbidden|not (?:allowed|permitted)|protected)\b/i
const HEDGE =
  /\b(?:warn\w*|would|not block\w*|non-?blocking|dry.?run|audit|advis\w+|note|allowing|debug|loaded|active|checking)\b/i

export function startsAsRefusal(text: string): boolean {
  return /^\W*(?:blocked|denied|refus|reject)/i.test(text)
}

/** Paths do not count, since a folder may be called anything. */
export function isRefusal(text: string): boolean {
  const words = text.replace(/\S*\/\S+/g, '')
  return startsAsRefusal(text) || (REFUSAL.test(words) && !HEDGE.test(words))
}

export function say({ handler }: Evidence, code: ProblemCode, why: string, fix?: string): Problem {
  return problem(code, handler, `At ${handler.event}, ${why.replace(/(?<![.!?…])$/, '.')}`, fix)
}

/** The problems, with those of one code made more or less severe. */
export function regrade({ problems }: Evidence, code: ProblemCode, severity: Problem['severity']): Problem[] {
  return problems.map(each => (each.code === code ? { ...each, severity } : each))
}
