import * as v from 'valibot'
import { OUTPUT_FIELDS } from '../../events/classic/results.ts'
import { type Fields, isFields } from '../../events/data.ts'
import { isTooDeep, LIMITS } from '../../events/limits.ts'
import { shapeError } from '../../events/shape.ts'
import { type Finding, quoted } from '../finding.ts'
import type { Firing } from '../scene.ts'
import type { SpecificOutput } from './effects.ts'

/** The fields that every event reads. */
export const UNIVERSAL_FIELDS = {
  continue: v.optional(v.boolean()),
  stopReason: v.optional(v.string()),
  systemMessage: v.optional(v.string()),
  decision: v.optional(v.picklist(['block', 'approve'])),
  reason: v.optional(v.string()),
  suppressOutput: v.optional(v.boolean()),
  terminalSequence: v.optional(v.string()),
  hookSpecificOutput: v.optional(v.looseObject({})),
}

const UNIVERSAL = v.object(UNIVERSAL_FIELDS)
const SPECIFIC = v.object(OUTPUT_FIELDS)

/** A handler's JSON, checked, with only the fields that its event reads. */
export interface Output extends Omit<v.InferOutput<typeof UNIVERSAL>, 'hookSpecificOutput'> {
  readonly specific: SpecificOutput
}

/** One wrong field voids the whole object, as in Claude Code. */
export function checkOutput(
  fields: Fields,
  { event, row }: Firing,
): { output: Output } | { finding: Finding } {
  if (isTooDeep(fields)) {
    return {
      finding: { code: 'output-too-large', why: `its JSON nests deeper than the limit of ${LIMITS.nesting}` },
    }
  }
  const written = isFields(fields.hookSpecificOutput) ? fields.hookSpecificOutput : undefined
  const specific = Object.fromEntries(row.outputs.map(name => [name, written?.[name]]))
  const error = shapeError(UNIVERSAL, fields) ?? shapeError(SPECIFIC, specific)
  if (error) {
    const why = `none of its JSON was read: ${error.charAt(0).toLowerCase()}${error.slice(1, -1)}`
    return { finding: { code: 'output-wrong-type', why } }
  }
  if (written && written.hookEventName !== event) {
    const name = written.hookEventName
    const fault = typeof name === 'string' ? `names ${quoted(name)}` : 'has no `hookEventName`'
    const fix = `Put "hookEventName": "${event}" inside hookSpecificOutput.`
    return {
      finding: {
        code: 'output-wrong-event',
        why: `none of its JSON was read: hookSpecificOutput ${fault}`,
        fix,
      },
    }
  }
  const universal = Object.fromEntries(Object.keys(UNIVERSAL_FIELDS).map(name => [name, fields[name]]))
  return { output: { ...universal, specific } }
}
