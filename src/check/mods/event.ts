// How a hook matches, reads and changes `e`.
import type { Node } from 'oxc-parser'
import { quoted } from '../../classic/finding.ts'
import { CLASSIC_EVENTS, isClassicEvent } from '../../events/classic/table.ts'
import { isFields } from '../../events/data.ts'
import { nearMiss } from '../../events/near-miss.ts'
import type { Position } from '../../events/problem.ts'
import { isAssigned } from '../../mods/compile/scan/functions.ts'
import { callOf, keyOf, literalText, parentOf } from '../../mods/compile/scan/syntax.ts'
import { dottedName, memberName, memberOn } from '../estree.ts'
import { type Finding, type Findings, found } from '../finding.ts'
import { MORE_KEYS, SOME_TEXT } from '../literal.ts'
import { argumentMeantBy, argumentsOf, TOOLS, toolMeantBy } from '../tools.ts'
import type { Hook } from './hook.ts'

const MUTATORS = /^(?:push|pop|shift|unshift|splice|sort|reverse|fill)$/
const NESTED_INPUT = /^(?:tool_input|toolInput|input|args|arguments|params|parameters)$/
const NICKNAMES: Readonly<Record<string, string>> = {
  prompt: 'text',
  message: 'text',
  tool_name: 'tool',
  toolName: 'tool',
  name: 'command',
}
const ON_SOME_CLASSIC_EVENTS = ['effort', 'model', 'context_window', 'scratchpad_dir']

/** The fix for a field that `e` cannot have. Undefined when it may have it. */
function fixForField(hook: Hook, field: string): string | undefined {
  if (hook.isFlatCall) {
    const own = ['tool', 'tool_use_id', 'agentId']
    const known = argumentsOf(hook.tools)
    const isCustom = hook.matcher.tool !== undefined && !known
    if (own.includes(field) || known?.includes(field) || field === 'consent' || isCustom) return undefined
    if (NESTED_INPUT.test(field) && (known || field !== 'args'))
      return "A tool's arguments are fields of `e` itself, as in `e.command`."
    if (/^(?:tool_?name)$/i.test(field) || (known && field === 'name')) return 'Write `tool`.'
    if (!known) return field === 'filePath' ? 'Write `file_path`.' : undefined
    const meant = argumentMeantBy(field, known)
    return meant ? `Write \`${meant}\`.` : `${hook.tools.join(' or ')} has ${known.join(', ')}.`
  }
  const bare = hook.pattern.replace(/^classic\./, '')
  const fields = isClassicEvent(bare)
    ? [...Object.keys(CLASSIC_EVENTS[bare].stdin.entries), ...ON_SOME_CLASSIC_EVENTS]
    : hook.fields
  if (!fields || fields.includes(field)) return undefined
  const meant =
    fields.find(each => each === NICKNAMES[field]) ??
    nearMiss(field, fields) ??
    (field === 'tool' ? fields.find(each => each === 'tool_name') : undefined)
  if (meant) return `Write \`${meant}\`.`
  const holder = fields.find(each => each === 'input' || each === 'tool_input')
  return holder
    ? `A tool's arguments are under \`${holder}\`.`
    : `It has ${fields.join(', ') || 'no fields'}.`
}

export function* checkMatcher(hook: Hook): Findings {
  const never = (why: string, fix: string): Finding =>
    found('matcher-never-matches', hook.site, `${why}, so the hook never runs for it.`, fix)
  for (const [field, wanted] of Object.entries(hook.matcher)) {
    const fix = field === MORE_KEYS ? undefined : fixForField(hook, field)
    if (fix) {
      yield found(
        'matcher-never-matches',
        hook.site,
        `${hook.pattern} has no field \`${field}\` to match, so the hook never runs.`,
        fix,
      )
    } else if (Array.isArray(wanted) && wanted.length === 0) {
      yield found(
        'matcher-never-matches',
        hook.site,
        'An empty list matches nothing, so the hook never runs.',
        'List the values.',
      )
    }
    for (const text of [wanted].flat().filter(each => typeof each === 'string')) {
      if (fix || text.includes(SOME_TEXT) || (field === 'plugin' && text === '*')) continue
      if (/^\^|\*|^\/.+\/[a-z]?$/.test(text) || (field === 'tool' && /[|,]/.test(text))) {
        yield never(
          `${quoted(text)} is compared as it stands, not as a pattern`,
          'Use a RegExp, or a list of exact values.',
        )
      } else if (field === 'tool') {
        yield* wrongTool(text, hook.site)
      } else if (field === 'command' && hook.pattern.startsWith('command.') && text.startsWith('/')) {
        yield never("A command's name has no slash", `Write '${text.slice(1)}'.`)
      } else if (field === 'command' && /^(?:rm -\w+|sudo|git push(?: --force| -f))\s*$/.test(text)) {
        yield found(
          'matcher-never-matches',
          hook.site,
          `A string must equal the whole command, so ${quoted(text)} misses it once it has arguments.`,
          'Use a RegExp.',
        )
      }
    }
    if (field === 'tool' && wanted instanceof RegExp && !TOOLS.some(tool => wanted.test(tool))) {
      const meant = TOOLS.find(tool => new RegExp(wanted, 'i').test(tool))
      if (meant && !wanted.source.includes('mcp'))
        yield never(`${wanted} does not select ${quoted(meant)}`, 'Names are case-sensitive.')
    }
  }
}

function* wrongTool(name: string, at: Position): Findings {
  if (/^mcp__(?!.+__.)/.test(name)) {
    yield found(
      'matcher-server-prefix',
      at,
      `${quoted(name)} is a server, and no tool has that name.`,
      `Write /^${name.replace(/__$/, '')}__/.`,
    )
  }
  const meant = TOOLS.includes(name) ? undefined : toolMeantBy(name)
  if (meant)
    yield found(
      'matcher-never-matches',
      at,
      `No tool is named ${quoted(name)}, so this never selects ${quoted(meant)}.`,
      `Write '${meant}'.`,
    )
}

export function* checkEventUse(hook: Hook): Findings {
  const pattern = hook.node.params[1]
  const reads = [
    ...(pattern?.type === 'ObjectPattern' ? pattern.properties : []).map(node => ({
      node,
      field: keyOf(node),
    })),
    ...hook.usesOfEvent.flatMap(use => {
      const { id } = Object(parentOf(use)) as { id?: Node }
      if (id?.type === 'ObjectPattern')
        return id.properties.map(node => ({ node: node as Node, field: keyOf(node) }))
      return [{ node: use, field: memberName(memberOn(use)) }]
    }),
  ]
  for (const { node, field } of reads) {
    const fix = field && !isWritten(node) && !isFallback(node) && fixForField(hook, field)
    if (fix)
      yield found(
        'input-field-unknown',
        hook.at(node),
        `${hook.pattern} has no field \`${field}\`, so this is always undefined.`,
        fix,
      )
    const test = field === 'tool' && hook.pattern.startsWith('tool.') ? parentOf(parentOf(node)) : undefined
    const name = test?.type === 'BinaryExpression' && literalText(test.right)
    if (name && TOOLS.includes(toolMeantBy(name) ?? '') && !name.startsWith('mcp__'))
      yield* wrongTool(name, hook.at(node))
  }
  for (const use of hook.usesOfEvent.filter(isWritten)) {
    yield found(
      'event-frozen',
      hook.at(use),
      '`e` is frozen, so this throws and the event goes on without the hook.',
    )
  }
  for (const call of hook.callsOfNext) yield* checkRewrite(hook, call)
}

/** One of several places that the code tries. */
function isFallback(use: Node): boolean {
  let node = use
  while (memberOn(node) || parentOf(node).type === 'ChainExpression') node = parentOf(node)
  const parent = parentOf(node)
  return (
    parent.type === 'LogicalExpression' &&
    parent.operator !== '&&' &&
    (parent.right === node || parent.right.type !== 'Literal') &&
    !/^(?:Object|Array)Expression$/.test(parent.right.type)
  )
}

function isWritten(use: Node): boolean {
  let node = use
  for (let member = memberOn(node); member; member = memberOn(node)) node = member
  const parent = parentOf(node)
  if (parent.type === 'CallExpression' && dottedName(parent.callee) === 'Object.assign')
    return parent.arguments[0] === node
  if (node === use) return false
  const isDeleted = parent.type === 'UnaryExpression' && parent.operator === 'delete'
  return (
    isAssigned(node) ||
    isDeleted ||
    parent.type === 'UpdateExpression' ||
    (!!callOf(node) && MUTATORS.test(memberName(node) ?? ''))
  )
}

function* checkRewrite(hook: Hook, call: Extract<Node, { type: 'CallExpression' }>): Findings {
  const broken = (why: string, fix: string): Finding =>
    found('hook-broke-contract', hook.at(call), `${why}, so next rejects and the hook fails.`, fix)
  if (call.arguments.length === 0) yield broken('next gets no event', 'Write `next(e)`.')
  const given = hook.literalOf(call.arguments[0])
  if (!hook.row || !isFields(given)) return
  const { pinned = [], restored = [], isSealed } = hook.row
  const dropped =
    MORE_KEYS in given ? undefined : pinned.find(field => !restored.includes(field) && !(field in given))
  if (dropped)
    yield broken(`The event given to next lacks \`${dropped}\``, 'Start from a copy: `next({ ...e, … })`.')
  for (const [field, value] of Object.entries(given)) {
    if (field === MORE_KEYS) continue
    const fix = fixForField(hook, field)
    if (fix) {
      yield found(
        'input-field-unknown',
        hook.at(call),
        `${hook.pattern} has no field \`${field}\`, so this changes nothing.`,
        fix,
      )
    } else if (
      isSealed ||
      (pinned.includes(field) && typeof value === 'string' && value !== hook.matcher[field])
    ) {
      yield broken(
        `A hook may not change \`${field}\` at ${hook.pattern}`,
        hook.pattern === 'tool.run' ? 'Rewrite at tool.call.' : 'Pass it on as it came.',
      )
    }
  }
}
