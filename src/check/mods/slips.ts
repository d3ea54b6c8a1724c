// Slips in a registration that show only on the day when the guard is needed.
import type { Node } from 'oxc-parser'
import { quoted } from '../../classic/finding.ts'
import { isFields } from '../../events/data.ts'
import type { NounCall } from '../../mods/compile/scan/scanner.ts'
import { parentOf, valueAt } from '../../mods/compile/scan/syntax.ts'
import { ancestorsOf, ownNodes } from '../estree.ts'
import { type Findings, found } from '../finding.ts'
import { SOME_TEXT } from '../literal.ts'
import { Hook } from './hook.ts'
import { checkShapes } from './results.ts'
import { checkWaits } from './runtime.ts'

export function* checkSlips(hook: Hook, hooks: readonly Hook[], calls: readonly NounCall[]): Findings {
  const { handler } = hook.registration
  const catcher = handler && new Hook(hook.registration, handler)
  if (catcher) {
    // A handler may return nothing, to let the failure stand.
    const answers = catcher.results.filter(({ type }) => type === 'ObjectExpression')
    yield* checkShapes(catcher, answers)
    yield* checkWaits(catcher, calls)
  }

  const wall = hooks.slice(0, hooks.indexOf(hook)).find(outer => answersAllOf(outer, hook))
  if (wall) {
    const message = `The hook on line ${wall.site.line} answers all of this hook's events without next, so this never runs.`
    yield found('hook-unreachable', hook.site, message)
  }
  for (const node of ownNodes(hook.node).filter(each => isUnusedAnswer(hook, each)))
    yield found('result-lost', hook.at(node), 'Nothing uses this object.', 'Return it, or pass it to next.')

  for (const node of hook.results.filter(each => swallowsPrompt(hook, each))) {
    const message = 'A prompt that is answered without next never reaches the model.'
    const fix = 'Return next({ ...e, text }), or { drop: reason } to refuse it.'
    yield found('result-lost', hook.at(node), message, fix)
  }

  const relative = hook.isFlatCall ? [hook.matcher.file_path].flat().find(wantsRelativePath) : undefined
  if (relative) {
    const message = `\`file_path\` is always absolute, so ${quoted(String(relative))} never matches it.`
    yield found('matcher-never-matches', hook.site, message, 'Match its end, as in /\\/\\.env$/.')
  }
}

function swallowsPrompt({ pattern, usesOfNext, usesOfEvent }: Hook, result: Node): boolean {
  if (pattern !== 'prompt.submit' || usesOfNext.some(use => use.start < result.end && !isReturned(use)))
    return false
  return usesOfEvent.includes(result) || valueAt(result, 'text') !== undefined
}

/** As in `return next(e)`, after which no other result follows. */
function isReturned(use: Node): boolean {
  return /^(?:Return|Conditional)/.test(parentOf(parentOf(use)).type)
}

function wantsRelativePath(wanted: unknown): boolean {
  if (wanted instanceof RegExp) return /^\^(?:\\\.|\w\w)[^|]*$/.test(wanted.source)
  return typeof wanted === 'string' && /^[\w.~][^*:]*$/.test(wanted) && !wanted.includes(SOME_TEXT)
}

function answersAllOf(outer: Hook, inner: Hook): boolean {
  const isCertain = ({ registration: { call } }: Hook): boolean =>
    !ancestorsOf(call).some(({ type }) => /^(?:If|Switch|Conditional|Logical)/.test(type))
  const isWider = Object.entries(outer.matcher).every(
    ([key, value]) => typeof value === 'string' && !value.includes(SOME_TEXT) && inner.matcher[key] === value,
  )
  const isSpelled = outer.writtenMatcher === undefined || isFields(outer.writtenMatcher)
  const isSameFile = outer.registration.file === inner.registration.file
  return (
    outer.pattern === inner.pattern &&
    isSameFile &&
    isSpelled &&
    isWider &&
    isCertain(outer) &&
    outer.usesOfNext.length === 0 &&
    outer.results.length > 0 &&
    !outer.node.params.some(({ type }) => type === 'RestElement')
  )
}

/** An object that stands alone as a statement, or a copy of `e` in a variable that is never read. */
function isUnusedAnswer({ scopes, usesOfEvent }: Hook, node: Node): boolean {
  if (node.type !== 'ObjectExpression') return false
  const parent = parentOf(node)
  if (parent.type !== 'VariableDeclarator') return parent.type === 'ExpressionStatement'
  const binding = parent.id.type === 'Identifier' ? scopes.resolve(parent.id) : undefined
  const isCopy = node.properties.some(
    each => each.type === 'SpreadElement' && usesOfEvent.includes(each.argument),
  )
  return isCopy && !!binding && scopes.usesOf(binding).length === 0
}
