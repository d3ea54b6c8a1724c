import { messageOf } from '../events/data.ts'
import { type Position, type Problem, type ProblemCode, problem } from '../events/problem.ts'
import type { Hook, Link } from './hook.ts'
import { Overrun } from './task.ts'
import type { Recovery, Visit } from './visit.ts'

/** A plugin handed the chain something that the event does not allow. */
export class ContractError extends TypeError {
  constructor(
    message: string,
    readonly code: ProblemCode = 'hook-broke-contract',
  ) {
    super(message)
  }
}

/** What a plugin's code threw, carried out of its context. */
export class Thrown extends Error {
  constructor(
    override readonly name: string,
    message: string,
    /** The author's frames only. */
    override readonly stack: string,
    readonly at: Position | undefined,
  ) {
    super(message)
  }
}

const STOOD: Record<Recovery, string> = {
  caught: 'its `.catch` answered instead',
  closed: 'the event was refused',
  kept: 'the result from beneath stands',
  skipped: 'it was skipped',
}

/** How a hook failed and what became of the event, as a clause. */
export function describeFailure({ recovery, turns }: Visit, error: unknown): string {
  const handlerFault = turns.find(({ caught, outcome }) => caught && isFault(outcome.error))?.outcome.error
  const also =
    handlerFault && recovery !== 'caught' ? `, and its \`.catch\` ${whatHappened(handlerFault)}` : ''
  return `${whatHappened(error)}${also}${recovery ? `, so ${STOOD[recovery]}` : ''}`
}

export function failureProblem(visit: Visit, error: unknown): Problem {
  const { site } = visit.hook
  const message = `The ${visit.descent.dispatch.event} hook ${describeFailure(visit, error)}.`
  if (error instanceof Overrun) return problem('hook-timed-out', site, message)
  if (error instanceof ContractError) return problem(error.code, site, message)
  return problem('hook-threw', { ...site, ...(error instanceof Thrown && error.at) }, message)
}

export function bypassProblem(event: string, hook: Hook, by: Link): Problem {
  return problem(
    'hook-bypassed',
    hook.site,
    `The ${event} hook did not run: ${by.name} sent the event on past it.`,
  )
}

/** A handler that returns nothing only declines. */
function isFault(error: unknown): boolean {
  return error instanceof Thrown || error instanceof Overrun
}

export function whatHappened(error: unknown): string {
  const text = messageOf(error).replace(/\.$/, '')
  if (error instanceof Overrun) return text
  if (error instanceof Thrown) return `threw ${error.name ? `${error.name}: ` : ''}${text}`
  return text.startsWith('It ') ? text.slice(3) : `failed (${text})`
}
