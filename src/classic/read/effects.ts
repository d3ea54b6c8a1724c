// What output fields do to an outcome, whether a handler or a mod gave them.
import { resolve } from 'node:path'
import type { InferOutput } from 'valibot'
import type { OUTPUT_FIELDS, OutputField } from '../../events/classic/results.ts'
import { type ClassicOutcome, withoutGrants } from '../outcome.ts'
import type { Firing } from '../scene.ts'

/** A checked `hookSpecificOutput`. */
export type SpecificOutput = { readonly [Name in OutputField]?: InferOutput<(typeof OUTPUT_FIELDS)[Name]> }

/** The fields that reach the outcome as they are. */
export const PLAIN_FIELDS = [
  'sessionTitle',
  'initialUserMessage',
  'suppressOriginalPrompt',
  'reloadSkills',
  'watchPaths',
  'retry',
  'displayContent',
  'classifierContext',
  'action',
  'content',
] as const

export function block({ row }: Firing, outcome: ClassicOutcome, reason: string | undefined): ClassicOutcome {
  const takesDecision = row.outputs.includes('permissionDecision') || row.outputs.includes('decision')
  const blocked: ClassicOutcome = {
    ...withoutGrants(outcome),
    blocked: true,
    decision: takesDecision ? 'deny' : null,
    reason: reason || 'Blocked by hook',
    worktreePath: null,
    ...(row.outputs.includes('action') && { action: 'decline', content: undefined }),
  }
  return row.blockEndsTurn ? stop(blocked, blocked.stopReason ?? blocked.reason) : blocked
}

export function stop(outcome: ClassicOutcome, stopReason: string | null): ClassicOutcome {
  return { ...outcome, continue: false, stopReason }
}

export function applyFields(firing: Firing, fields: SpecificOutput, base: ClassicOutcome): ClassicOutcome {
  const { additionalContext, updatedToolOutput, updatedMCPToolOutput, worktreePath } = fields
  const outcome: ClassicOutcome = {
    ...base,
    ...Object.fromEntries(
      PLAIN_FIELDS.filter(name => fields[name] !== undefined).map(name => [name, fields[name]]),
    ),
    context: additionalContext ? [...base.context, additionalContext] : base.context,
    updatedOutput: (isMcpCall(firing) ? updatedMCPToolOutput : null) ?? updatedToolOutput ?? null,
    worktreePath: worktreePath ? resolve(firing.cwd, worktreePath) : null,
  }
  if (fields.action === 'decline') return block(firing, outcome, 'Declined by hook')
  return fields.decision
    ? applyBehavior(firing, fields.decision, outcome)
    : applyDecision(firing, fields, outcome)
}

export function isMcpCall({ stdin }: Firing): boolean {
  return String(stdin.tool_name).startsWith('mcp__')
}

function applyDecision(firing: Firing, fields: SpecificOutput, outcome: ClassicOutcome): ClassicOutcome {
  const {
    permissionDecision: decision = null,
    permissionDecisionReason: reason,
    updatedInput = null,
  } = fields
  // Only a tool call can be put off, and a skill's command can be neither asked about nor rewritten.
  const isRefusal =
    decision === 'deny' ||
    (decision === 'defer' && firing.event !== 'PreToolUse') ||
    (firing.event === 'PreSkillShellCommand' && (decision === 'ask' || updatedInput !== null))
  if (isRefusal) return block(firing, outcome, reason)
  return { ...outcome, decision, reason: (decision && reason) || null, updatedInput }
}

function applyBehavior(
  firing: Firing,
  decision: NonNullable<SpecificOutput['decision']>,
  outcome: ClassicOutcome,
): ClassicOutcome {
  if (decision.behavior === 'deny') {
    const denied = block(firing, outcome, decision.message)
    return decision.interrupt ? stop(denied, denied.reason) : denied
  }
  const { updatedInput = null, updatedPermissions } = decision
  return { ...outcome, decision: 'allow', updatedInput, ...(updatedPermissions && { updatedPermissions }) }
}
