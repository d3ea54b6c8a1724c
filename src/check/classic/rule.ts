import { quoted } from '../../classic/finding.ts'
import { RuleTester } from '../../classic/select/rule.ts'
import type { Handler } from '../../config/types.ts'
import type { ClassicEvent } from '../../events/classic/table.ts'
import { type Finding, found } from '../finding.ts'
import { TOOLS, toolMeantBy } from '../tools.ts'
import { rowOf, selects } from './subject.ts'

/** Tests a handler's `if` on the tool that it seems meant for. `siblings` are the handlers of its file. */
export async function checkRule(
  handler: Handler,
  siblings: readonly Handler[],
): Promise<Finding | undefined> {
  const rule = handler.if?.trim()
  if (!rule) return undefined
  const [name = ''] = /^[\w.-]*/.exec(rule) ?? []
  const isKnown = TOOLS.includes(name) || /^mcp__.+__./.test(name)
  const firing = {
    event: handler.event as ClassicEvent,
    row: rowOf(handler),
    stdin: { tool_name: name },
    cwd: '',
  }
  const match = await new RuleTester(firing, '').test(rule)
  if (match.kind === 'miss' && match.finding) {
    const { code, why, fix } = match.finding
    return found(code, handler, `${why.replace(/^./, first => first.toUpperCase())}.`, fix)
  }
  const invalid = (why: string, fix?: string): Finding =>
    found('rule-invalid', handler, `The rule ${quoted(rule)} ${why}.`, fix)
  if (/\)\s*(?:\|+|,|&&| or )\s*[A-Z]\w+\(/.test(rule) || /^Bash\([\w -]+\*\|[\w -]+\*/.test(rule)) {
    return invalid('is read as one pattern, not as several, so the handler never runs')
  }
  if (!isKnown) {
    const meant = toolMeantBy(name)
    return invalid('names no tool, so the handler never runs', meant && `Write ${quoted(meant)}.`)
  }
  if (!selects(handler, name)) {
    return invalid(
      `is for a tool that the matcher does not select, so the handler never runs`,
      'Name the same tool in "matcher" and "if".',
    )
  }
  if (/^Bash\((?:\^|.*(?:\\[sb]|\w\.\*\)$))/.test(rule)) {
    return invalid('is a regular expression, but a rule knows only *', 'Write it as in "Bash(git push *)".')
  }
  const twin = { Edit: 'Write', Write: 'Edit' }[name]
  const isCovered = siblings.some(each => each.event === handler.event && each.if?.startsWith(`${twin}`))
  if (!twin || !handler.matcher?.includes(twin) || isCovered) return undefined
  return invalid(
    `is only for ${name}, so the handler never runs for ${twin}, which the matcher lists`,
    `Add a second handler with a rule for ${twin}.`,
  )
}
