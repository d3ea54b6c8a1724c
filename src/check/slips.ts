// Slips in JavaScript that lose a decision without an error, in mods and in the scripts of classic handlers.
import type { Node } from 'oxc-parser'
import type { Position } from '../events/problem.ts'
import type { Scopes } from '../mods/compile/scan/scopes.ts'
import { type FunctionNode, isFunction, keyOf, parentOf } from '../mods/compile/scan/syntax.ts'
import { memberName, memberOn, ownNodes } from './estree.ts'
import { type Findings, found } from './finding.ts'

const DECIDING_KEY = /^(?:deny|drop|refuse|block|blocked|decision|hookSpecificOutput)$/

export function* javaScriptSlips(scopes: Scopes, at: (node: Node) => Position): Findings {
  for (const name of scopes.named('RegExp')) {
    const call = parentOf(name)
    const pattern = 'arguments' in call ? scopes.throughConstant(call.arguments[0]) : undefined
    if (pattern?.type !== 'Literal' || typeof pattern.value !== 'string') continue
    if (!/(?<!\\)\\[bdsw]/.test(pattern.raw ?? '')) continue
    const message = 'A string uses up one backslash, so the pattern never sees its \\s, \\d, \\w or \\b.'
    yield found('pattern-misread', at(pattern), message, 'Write a /…/ literal, or double each backslash.')
  }
  for (const call of scopes.calls) {
    if (asyncFunctionNamed(call.callee, scopes) && isTakenForValue(call, scopes)) {
      const message = 'This async function gives a promise, which is used here as if it were the value.'
      yield found('promise-not-awaited', at(call), message)
    }
    if (
      parentOf(call).type === 'ExpressionStatement' &&
      isVerdict(resultOf(functionNamed(call.callee, scopes)))
    )
      yield found('result-lost', at(call), 'This only builds an answer, which is then dropped.', 'Return it.')
    const [callback] = memberName(call.callee) === 'forEach' ? call.arguments : []
    for (const node of isFunction(callback) ? ownNodes(callback) : []) {
      if (node.type !== 'ReturnStatement' || !isVerdict(node.argument)) continue
      const message = 'This returns only from the callback, and forEach drops the result.'
      yield found('result-lost', at(node), message, 'Use a for…of loop.')
    }
  }
}

/** The function of this file that `name` means. */
function functionNamed(name: Node, scopes: Scopes): FunctionNode | undefined {
  const binding = name.type === 'Identifier' ? scopes.resolve(name) : undefined
  const owner = binding && parentOf(binding.identifier)
  const isDeclared = isFunction(owner) && owner.id === binding?.identifier
  const node = isDeclared ? owner : binding && scopes.throughConstant(name)
  return isFunction(node) ? node : undefined
}

export function asyncFunctionNamed(name: Node, scopes: Scopes): FunctionNode | undefined {
  const node = functionNamed(name, scopes)
  return node?.async && !node.generator ? node : undefined
}

/** What a function returns, if that is all that it does. */
function resultOf(node: FunctionNode | undefined): Node | null {
  const body = node?.body
  if (body?.type !== 'BlockStatement') return body ?? null
  const [first] = body.body
  return first?.type === 'ReturnStatement' ? first.argument : null
}

function isVerdict(node: Node | null): boolean {
  if (node?.type === 'Literal') return node.value === 2
  return (
    node?.type === 'ObjectExpression' && node.properties.some(each => DECIDING_KEY.test(keyOf(each) ?? ''))
  )
}

/** Whether a promise is tested, printed or asked for a field, at once or through a variable. */
export function isTakenForValue(node: Node, scopes: Scopes, isDirect = true): boolean {
  const parent = parentOf(node)
  if (memberOn(node)) return !/^(?:then|catch|finally)$/.test(memberName(parent) ?? 'then')
  if (parent.type === 'VariableDeclarator' && parent.init === node && isDirect) {
    const binding = parent.id.type === 'Identifier' ? scopes.resolve(parent.id) : undefined
    const uses = binding ? scopes.usesOf(binding) : []
    const isAwaited = uses.some(use => parentOf(use).type === 'AwaitExpression')
    return !binding || (!isAwaited && uses.some(use => isTakenForValue(use, scopes, false)))
  }
  if (parent.type === 'UnaryExpression') return parent.operator === '!'
  if (parent.type === 'LogicalExpression') return parent.left === node
  return (
    ('test' in parent && parent.test === node) ||
    /^(?:BinaryExpression|TemplateLiteral|SpreadElement)$/.test(parent.type)
  )
}
