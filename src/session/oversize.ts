import { type ClassicOutcome, fromModResult, NO_OUTCOME } from '../classic/index.ts'
import { CLASSIC_EVENTS, type ClassicEvent, type ClassicRow } from '../events/classic/table.ts'
import { type Fields, jsonOf } from '../events/data.ts'
import { isTooDeep, LIMITS } from '../events/limits.ts'
import { LimitError } from '../mods/copy.ts'
import { copyForMods } from './tools/unchanged.ts'

/** Why handlers cannot be shown this input, if they cannot. */
export function excessOf(event: ClassicEvent, stdin: Fields): string | undefined {
  // This stops at the limit, where writing the JSON would go on to the end.
  const excess = copyForMods(stdin)
  if (excess instanceof LimitError) return `The input of ${event} cannot be checked. ${excess.message}`
  if (isTooDeep(stdin)) return `The input of ${event} holds itself.`
  const json = jsonOf(stdin)
  if (json !== undefined && Buffer.byteLength(json) <= LIMITS.eventBytes) return undefined
  return `The input of ${event} cannot be written as ${LIMITS.eventBytes / 2 ** 20} MB of JSON or less.`
}

/** What no handler could check does not go ahead, and a result that none could check is not shown. */
export function unchecked(event: ClassicEvent, stdin: Fields, why: string): ClassicOutcome {
  if (event === 'PostToolUse') return { ...NO_OUTCOME, updatedOutput: `The result was withheld. ${why}` }
  const { refusal }: ClassicRow = CLASSIC_EVENTS[event]
  return refusal ? fromModResult(event, refusal.make(why), NO_OUTCOME, stdin) : NO_OUTCOME
}
