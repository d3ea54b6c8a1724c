import * as v from 'valibot'
import { type Fields, isFields } from '../data.ts'
import type { Refusal } from '../row.ts'
import { shapeError } from '../shape.ts'

const text = v.optional(v.string())
const flag = v.optional(v.boolean())
const texts = v.optional(v.array(v.string()))
const fields = v.optional(v.custom<Record<string, unknown>>(isFields, 'Expected an object'))

/** Every field of `hookSpecificOutput`, as a handler writes it. */
export const OUTPUT_FIELDS = {
  additionalContext: text,
  permissionDecision: v.optional(v.picklist(['allow', 'deny', 'ask', 'defer'])),
  permissionDecisionReason: text,
  updatedInput: fields,
  decision: v.optional(
    v.variant('behavior', [
      v.object({
        behavior: v.literal('allow'),
        updatedInput: fields,
        updatedPermissions: v.optional(v.array(v.unknown())),
      }),
      v.object({ behavior: v.literal('deny'), message: text, interrupt: flag }),
    ]),
  ),
  updatedToolOutput: v.optional(v.unknown()),
  updatedMCPToolOutput: v.optional(v.unknown()),
  classifierContext: text,
  retry: flag,
  sessionTitle: text,
  suppressOriginalPrompt: flag,
  initialUserMessage: text,
  reloadSkills: flag,
  watchPaths: texts,
  displayContent: text,
  action: v.optional(v.picklist(['accept', 'decline', 'cancel'])),
  content: fields,
  worktreePath: text,
}

export type OutputField = keyof typeof OUTPUT_FIELDS

/** The same fields as a mod sees them, where the context of many handlers has become a list. */
const RESULT_FIELDS = { ...OUTPUT_FIELDS, additionalContext: texts }
const COMMON_RESULT = { block: text, preventContinuation: flag, stopReason: text }

const ANY_RESULT = v.object(RESULT_FIELDS)

/** A handler's `{ decision: 'block' }` from a mod would otherwise pass for an answer that blocks nothing. */
const fitsAnyEvent = v.check<Fields, (issue: { input: unknown }) => string>(
  result => v.is(ANY_RESULT, result),
  ({ input }) => String(shapeError(ANY_RESULT, input)),
)

export type ResultSchema<Output extends OutputField> = v.LooseObjectSchema<
  typeof COMMON_RESULT & Pick<typeof RESULT_FIELDS, Output>,
  undefined
>

export function resultSchema<Output extends OutputField>(outputs: readonly Output[]): ResultSchema<Output> {
  const own = Object.fromEntries(outputs.map(name => [name, RESULT_FIELDS[name]]))
  const result: v.GenericSchema<Fields> = v.looseObject({ ...COMMON_RESULT, ...own })
  return v.pipe(result, fitsAnyEvent) as v.GenericSchema as ResultSchema<Output>
}

export const PRE_TOOL_USE_RESULT = v.looseObject({
  allow: v.optional(v.literal(true)),
  ask: text,
  deny: text,
  updatedInput: fields,
  additionalContext: texts,
})

function refusalIn(field: string): Refusal {
  return {
    make: reason => ({ [field]: reason }),
    read: ({ [field]: reason }) => (typeof reason === 'string' ? reason : undefined),
  }
}

export const BLOCK_REFUSAL = refusalIn('block')
export const DENY_REFUSAL = refusalIn('deny')

export const PERMISSION_REFUSAL: Refusal = {
  make: message => ({ decision: { behavior: 'deny', message } }),
  read: ({ decision }) =>
    isFields(decision) && decision.behavior === 'deny' ? String(decision.message ?? '') : undefined,
}
