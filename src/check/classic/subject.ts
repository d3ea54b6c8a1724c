import { testMatcher } from '../../classic/select/matcher.ts'
import type { CommandHandler, Handler } from '../../config/types.ts'
import { CLASSIC_EVENTS, type ClassicEvent, type ClassicRow } from '../../events/classic/table.ts'
import { isFields } from '../../events/data.ts'
import type { Use } from '../command/run.ts'
import type { Answer, Script } from '../scripts/script.ts'
import { TOOLS } from '../tools.ts'

/** A script as one handler runs it. */
export interface Subject extends Use {
  readonly handler: CommandHandler
  /** Every handler that runs the same file. What serves one of them is no mistake. */
  readonly sharers: readonly Handler[]
  /** Every script of this handler. */
  readonly company: readonly Script[]
}

/** The loader keeps only handlers of known events. */
export function rowOf({ event }: Handler): ClassicRow {
  return CLASSIC_EVENTS[event as ClassicEvent]
}

export function selects(handler: Handler, value: string): boolean {
  return testMatcher(handler.matcher, rowOf(handler).matcher, value).kind !== 'miss'
}

const toolsByMatcher = new Map<string | undefined, readonly string[]>()

/** The built-in tools that a handler's matcher selects. */
export function toolsOf(handler: Handler): readonly string[] {
  if (!rowOf(handler).testsRules) return []
  const tools = toolsByMatcher.get(handler.matcher) ?? TOOLS.filter(tool => selects(handler, tool))
  toolsByMatcher.set(handler.matcher, tools)
  return tools
}

export function specificOf({ value }: Answer): Readonly<Record<string, unknown>> {
  return isFields(value) && isFields(value.hookSpecificOutput) ? value.hookSpecificOutput : {}
}

/** `allow`, `deny` or `ask`, in any of the places where an answer can say it. */
export function verdictOf(answer: Answer): unknown {
  const { permissionDecision, decision } = specificOf(answer)
  const older = isFields(answer.value) ? answer.value.decision : undefined
  return older === 'block'
    ? 'deny'
    : (permissionDecision ?? (isFields(decision) ? decision.behavior : undefined))
}

/** Where a script refuses, by its exit code or in JSON. */
export function refusalsIn({ exits, answers }: Script): (Script['exits'][number] | Answer)[] {
  return [
    ...exits.filter(({ code }) => code === 2),
    ...answers.filter(answer => verdictOf(answer) === 'deny' || verdictOf(answer) === 'ask'),
  ]
}
