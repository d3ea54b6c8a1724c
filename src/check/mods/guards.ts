// Hooks that refuse, and the ways in which a refusal is lost.
import type { Node } from 'oxc-parser'
import { isFields } from '../../events/data.ts'
import type { Position } from '../../events/problem.ts'
import { positionOf } from '../../mods/compile/graph.ts'
import { functionNamedBy, type OwnFunction } from '../../mods/compile/scan/functions.ts'
import type { NounCall } from '../../mods/compile/scan/scanner.ts'
import { contains, isWrittenOut, literalText, parentOf, valueAt } from '../../mods/compile/scan/syntax.ts'
import { ancestorsOf, dottedName, memberName, memberOn, nodesIn, ownNodes } from '../estree.ts'
import { type Findings, found } from '../finding.ts'
import { SOME_TEXT, UNKNOWN } from '../literal.ts'
import { alwaysHas, argumentsOf } from '../tools.ts'
import { Hook } from './hook.ts'
import { canEnd } from './results.ts'

/** Where the act itself lies beneath `next`. At the others, `next` only gives a verdict. */
const ACTS = ['tool.call', 'tool.run', 'agent.spawn', 'prompt.submit', 'config.set']

interface Risk {
  readonly at: Position
  readonly what: string
}

export function* checkGuard(hook: Hook, hooks: readonly Hook[], calls: readonly NounCall[]): Findings {
  const denials = [...denialsOf(hook), ...commandRefusals(hook, calls)]
  const last = denials.at(-1)
  if (!last || !hook.row?.refusal) return
  yield* lateDenials(hook, denials)
  const handler = `.catch(($, e, next) => next.called ? next(e) : ${JSON.stringify(hook.row.refusal.make('The guard failed.'))})`
  // A hook that never calls `next` answers for a tool or a command of its own.
  const risk = hook.usesOfNext.length > 0 && !isCaught(hook) ? riskIn(hook, calls, last.end) : undefined
  if (risk) {
    const message = `${risk.what}. The hook is then skipped, and what it guards goes ahead.`
    yield found('guard-fails-open', risk.at, message, `Chain ${handler} to its on(…).`)
  }
  const outer = hooks
    .slice(0, hooks.indexOf(hook))
    .find(
      each =>
        overlaps(each, hook) &&
        !isCaught(each) &&
        denialsOf(each).length === 0 &&
        riskIn(each, calls, each.callsOfNext[0]?.start ?? 0),
    )
  if (outer && !isCaught(hook)) {
    const message = `In Claude Code, a failure of the hook on line ${outer.site.line} skips this guard too.`
    yield found(
      'differs-in-claude-code',
      hook.site,
      message,
      'Register the guard first, or catch errors in that hook.',
    )
  }
}

/** What it returns to refuse, and the errors that it throws as if they refused. */
function denialsOf(hook: Hook): Node[] {
  const refuses = (node: Node): boolean => {
    const callee = node.type === 'CallExpression' && functionNamedBy(hook.own.file, node.callee)
    if (!callee) return spellsRefusal(hook, node)
    const helper = new Hook(hook.registration, callee)
    return helper.results.length > 0 && helper.results.every(result => spellsRefusal(helper, result))
  }
  const thrown = ownNodes(hook.node).filter(
    node => node.type === 'ThrowStatement' && node.argument.type === 'NewExpression' && !isTried(node),
  )
  return [...hook.results.filter(refuses), ...thrown].sort((a, b) => a.start - b.start)
}

function spellsRefusal(hook: Hook, node: Node): boolean {
  const value =
    node.type === 'ObjectExpression' || node.type === 'Identifier' ? hook.literalOf(node) : undefined
  if (!isFields(value)) return false
  const texts = Object.entries(value).map(([key, inner]) => [
    key,
    inner === UNKNOWN && key !== 'decision' ? SOME_TEXT : inner,
  ])
  return hook.row?.refusal?.read(Object.fromEntries(texts)) !== undefined
}

/** Text in place of a command is a refusal, unless the mod has commands of its own to answer. */
function commandRefusals(hook: Hook, calls: readonly NounCall[]): Node[] {
  if (hook.pattern !== 'command.run' || calls.some(({ name }) => name === 'command.register')) return []
  return hook.results.filter(node => valueAt(node, 'text') && isWrittenOut(node))
}

function isCaught({ registration }: Hook): boolean {
  const { handler } = registration
  return !!handler && (new Hook(registration, handler).results.length > 0 || !canEnd(handler.node.body))
}

function overlaps(a: Hook, b: Hook): boolean {
  const isApart = a.tools.length > 0 && b.tools.length > 0 && !a.tools.some(tool => b.tools.includes(tool))
  return (
    a.pattern === b.pattern &&
    !isApart &&
    [a, b].every(({ matcher, tools }) => !('tool' in matcher) || tools.length > 0)
  )
}

function isTried(node: Node): boolean {
  return ancestorsOf(node).some(
    each => each.type === 'TryStatement' && each.handler && contains(each.block, node),
  )
}

/** The first thing before `end` that can throw, in the hook or in a function that it calls. */
function riskIn(hook: Hook, calls: readonly NounCall[], end: number): Risk | undefined {
  const seen = new Set<Node>()
  function search({ file, node }: OwnFunction, before: number): Risk | undefined {
    if (seen.has(node)) return undefined
    seen.add(node)
    for (const each of ownNodes(node)) {
      if (each.start >= before || isTried(each) || memberName(memberOn(each)) === 'catch') continue
      const what = hazardAt(each, calls) ?? absentField(hook, each)
      const callee = each.type === 'CallExpression' ? functionNamedBy(file, each.callee) : undefined
      const risk = what ? { at: positionOf(file, each), what } : callee && search(callee, Infinity)
      if (risk) return risk
    }
    return undefined
  }
  return search(hook.own, end)
}

function hazardAt(node: Node, calls: readonly NounCall[]): string | undefined {
  if (node.type === 'ThrowStatement') return 'A throw does not refuse'
  if (node.type !== 'CallExpression' && node.type !== 'NewExpression') return undefined
  const name = dottedName(node.callee)
  const call = calls.find(each => each.call === node)
  if (call)
    return /^(?:Await|Member|Array|Return)/.test(parentOf(node).type) && call.name !== 'clock.now'
      ? `$.${call.name} can fail`
      : undefined
  if (
    /^(?:JSON\.parse|URL|RegExp|decodeURI\w*|atob)$/.test(name) &&
    literalText(node.arguments[0]) === undefined
  ) {
    return name === 'RegExp' && node.arguments[0]?.type === 'TemplateLiteral'
      ? undefined
      : `${name} throws on bad input`
  }
  const member = memberOn(node)
  return /\.(?:match|exec|find)$/.test(name) && member && !member.optional
    ? 'This throws when nothing is found'
    : undefined
}

/** `e.field.something`, where not every selected tool has that field, and nothing tests for it. */
function absentField(hook: Hook, node: Node): string | undefined {
  if (!hook.isFlatCall || node.type !== 'MemberExpression' || memberOn(node)?.optional !== false)
    return undefined
  const field = hook.usesOfEvent.includes(node.object) ? memberName(node) : undefined
  if (!field || field.startsWith('tool') || field in hook.matcher) return undefined
  const isTested = hook.usesOfEvent.some(use => {
    const member = memberOn(use)
    return (
      !member ||
      memberName(member) === 'tool' ||
      (memberName(member) === field && !memberOn(member) && member.start < node.start)
    )
  })
  const mayLack =
    'tool' in hook.matcher
      ? argumentsOf(hook.tools)?.includes(field) && !hook.tools.every(tool => alwaysHas(tool, field))
      : hook.writtenMatcher !== UNKNOWN
  const isPassedOn = (use: Node): boolean => hook.callsOfNext.some(call => contains(call, use))
  const isTestedElsewhere =
    isTested && hook.usesOfEvent.some(use => !isPassedOn(use) && use.start < node.start)
  return mayLack && !isTestedElsewhere ? `Not every call has \`${field}\`, so this can throw` : undefined
}

function* lateDenials(hook: Hook, denials: readonly Node[]): Findings {
  if (!ACTS.includes(hook.pattern) && hook.row?.kind !== 'call') return
  for (const call of hook.callsOfNext) {
    const ancestors = ancestorsOf(call)
    const block = ancestors.find(({ type }) => type === 'BlockStatement')
    const statement = ancestors.find(each => each.parent === block)
    const declarator = ancestors.find(each => each.type === 'VariableDeclarator')
    if (!block || !statement || !/^(?:VariableDeclaration|ExpressionStatement)$/.test(statement.type))
      continue
    const names = declarator ? nodesIn(declarator.id) : nodesIn(statement).slice(0, 3)
    for (const denial of denials.filter(each => each.start > statement.end && contains(block, each))) {
      // A denial that depends on the result is meant to withhold that result.
      const weighsResult = names.some(
        name =>
          name.type === 'Identifier' &&
          hook.scopes
            .named(name.name)
            .some(
              use =>
                use.start > statement.end &&
                use.start < denial.end &&
                parentOf(use).type !== 'ReturnStatement',
            ),
      )
      if (weighsResult || denial.type === 'ThrowStatement') continue
      yield found(
        'denial-after-next',
        hook.at(denial),
        `next(e) on line ${hook.at(call).line} has already let it happen, so this refusal stops nothing.`,
      )
    }
  }
}
