import { commands, prints } from '../support/project.ts'

export const bash = command => ({ tool: 'Bash', input: { command } })

/** Settings with one group of handlers. */
export const hooksOn = (event, ...handlers) => ({ hooks: { [event]: commands(...handlers) } })

/** A command that prints these fields of `hookSpecificOutput`. */
export const output = (hookEventName, fields) => prints({ hookSpecificOutput: { hookEventName, ...fields } })

export const decides = (permissionDecision, permissionDecisionReason) =>
  output('PreToolUse', { permissionDecision, permissionDecisionReason })
