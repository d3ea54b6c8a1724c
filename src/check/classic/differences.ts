// Handlers that work here only because hookchain departs from Claude Code.
import type { Handler } from '../../config/types.ts'
import { isFields } from '../../events/data.ts'
import { type Findings, found } from '../finding.ts'
import { type Subject, specificOf, toolsOf, verdictOf } from './subject.ts'

/** `all` are the subjects of the same plugin or file. */
export function* checkDifferences(subject: Subject, all: readonly Subject[]): Findings {
  const { handler, script } = subject
  const rivals = all.filter(
    other => other.script !== script && other.handler !== handler && overlap(handler, other.handler),
  )
  for (const answer of script.answers) {
    const { at, value } = answer
    if (
      handler.event === 'PreToolUse' &&
      isFields(value) &&
      value.continue === false &&
      verdictOf(answer) !== 'deny' &&
      !script.exits.some(({ code }) => code === 2)
    ) {
      const message =
        'In Claude Code, `continue: false` at PreToolUse ends the turn only after the tool has run.'
      yield found('differs-in-claude-code', at, message, 'Also set "permissionDecision": "deny".')
    }
    const others = rivals.flatMap(rival => rival.script.answers)
    if (
      handler.event === 'PermissionRequest' &&
      verdictOf(answer) === 'deny' &&
      others.some(each => verdictOf(each) === 'allow')
    ) {
      const message =
        'Another handler may allow the same request. In Claude Code the quicker one wins, even over this denial.'
      yield found('differs-in-claude-code', at, message, 'Decide in one handler, or deny at PreToolUse.')
    }
    const rewrite = ['updatedInput', 'updatedToolOutput'].find(field => field in specificOf(answer))
    const isLater = rivals.some(
      rival =>
        rewrite &&
        rival.handler.line <= handler.line &&
        rival.script.answers.some(each => rewrite in specificOf(each)),
    )
    if (isLater) {
      const message = `Another handler gives ${rewrite} for the same call, and only one can count. In Claude Code that is whichever ends last.`
      yield found('rewrite-lost', at, message)
    }
  }
}

function overlap(a: Handler, b: Handler): boolean {
  if (a.event !== b.event || (a.if && b.if && a.if !== b.if)) return false
  return toolsOf(a).some(tool => toolsOf(b).includes(tool))
}
