import type { Node } from 'oxc-parser'
import { TIERS } from '../../../events/origin.ts'
import { positionOf, type SourceFile } from '../graph.ts'
import { readNounCall } from './dollar.ts'
import type { OwnFunction } from './functions.ts'
import type { Scanner } from './scanner.ts'
import { constantValue, scopesOf } from './scopes.ts'
import { callOf, isIdle, keyOf, literalText, parentOf, returnerOf } from './syntax.ts'

const TARGETS = TIERS.filter(tier => tier !== 'prepend')

/** Finds each `next.to` of a hook, and refuses whatever could hide one. */
export function followNext(scanner: Scanner, { file, node }: OwnFunction, pattern: string): void {
  const parameter = node.params[2]
  if (parameter?.type === 'ObjectPattern') checkDestructuring(scanner, file, parameter)
  if (parameter?.type !== 'Identifier') return
  for (const use of scanner.usesOfName(file, parameter, 'next')) {
    const parent = parentOf(use)
    const target = targetAssigned(use)
    if (target?.type === 'ObjectPattern') {
      checkDestructuring(scanner, file, target)
    } else if (target) {
      scanner.refuse('scan-next', file, use, 'next is assigned to another name.')
    } else if (parent.type === 'MemberExpression' && parent.object === use) {
      const member = parent.computed ? literalText(parent.property) : parent.property.name
      if (member === undefined) scanner.refuse('scan-next', file, use, 'next is read with a computed access.')
      if (member === 'to') readBypass(scanner, file, parent)
    } else if (pattern === 'engine.create' && callOf(use)) {
      followBuilt(scanner, file, parent)
    }
  }
}

function targetAssigned(value: Node): Node | undefined {
  const parent = parentOf(value)
  if (parent.type === 'VariableDeclarator' && parent.init === value) return parent.id
  return parent.type === 'AssignmentExpression' && parent.right === value ? parent.left : undefined
}

function checkDestructuring(
  scanner: Scanner,
  file: SourceFile,
  pattern: Extract<Node, { type: 'ObjectPattern' }>,
): void {
  const taken = pattern.properties.find(property => (keyOf(property) ?? 'to') === 'to')
  if (taken)
    scanner.refuse('scan-next', file, taken, 'This pattern takes next.to, or may take it, out of next.')
}

function readBypass(scanner: Scanner, file: SourceFile, access: Node): void {
  const call = parentOf(access)
  if (call.type !== 'CallExpression' || call.callee !== access) {
    scanner.refuse('scan-next', file, access, 'next.to is used as a value, not called outright.')
    return
  }
  const tier = TARGETS.find(target => target === literalText(call.arguments[1]))
  if (tier) {
    scanner.bypasses.push({ ...positionOf(file, call), tier })
  } else {
    const fix = `Give it one of ${TARGETS.map(target => `'${target}'`).join(', ')}.`
    scanner.refuse('scan-next', file, call, 'next.to does not name a later tier with a string literal.', fix)
  }
}

/** At `engine.create`, `next` resolves to a `$`, so its calls count and it must not get away. */
function followBuilt(scanner: Scanner, file: SourceFile, built: Node): void {
  const parent = parentOf(built)
  if (parent.type === 'AwaitExpression') {
    followBuilt(scanner, file, parent)
  } else if (parent.type === 'MemberExpression') {
    readNounCall(scanner, file, built)
  } else if (parent.type === 'VariableDeclarator' && parent.id.type === 'Identifier') {
    const binding = scopesOf(file.unit).resolve(parent.id)
    if (!binding || !constantValue(binding)) refuseBuilt(scanner, file, built)
    else if (scanner.isFirstVisit(parent, 'built')) {
      for (const use of scanner.usesOfName(file, parent.id, '$')) {
        if (!isIdle(use)) followBuilt(scanner, file, use)
      }
    }
  } else if (!isCopied(parent) && !returnerOf(built)) {
    refuseBuilt(scanner, file, built)
  }
}

function isCopied(parent: Node): boolean {
  if (parent.type === 'SpreadElement') return parentOf(parent).type === 'ObjectExpression'
  return parent.type === 'VariableDeclarator'
}

function refuseBuilt(scanner: Scanner, file: SourceFile, node: Node): void {
  const message = 'At engine.create, what next resolves to is dropped, passed on or kept in a variable.'
  const fix = 'Write `const built = await next(e)`, then return it or spread it into the result.'
  scanner.refuse('scan-next', file, node, message, fix)
}
