import type {
  ArrowFunctionExpression,
  CallExpression,
  Function as FunctionDeclaration,
  Node,
  ObjectExpression,
} from 'oxc-parser'

export type FunctionNode = ArrowFunctionExpression | FunctionDeclaration

/** `object.name`, with the access itself. */
export interface Access {
  readonly node: Node
  readonly name: string
}

export function isFunction(node: Node | null | undefined): node is FunctionNode {
  const type = node?.type
  return type === 'ArrowFunctionExpression' || type === 'FunctionExpression' || type === 'FunctionDeclaration'
}

/** Set for every node of a tree that has a `Scopes`. */
export function parentOf(node: Node): Node {
  return node.parent as Node
}

export function closest<Found extends Node>(
  node: Node,
  is: (node: Node) => node is Found,
): Found | undefined {
  let found = node.parent
  while (found && !is(found)) found = found.parent
  return found ?? undefined
}

export function contains(outer: Node, inner: Node): boolean {
  return outer.start <= inner.start && inner.end <= outer.end
}

/** The text of a string literal, or of a template with no substitution. */
export function literalText(node: Node | null | undefined): string | undefined {
  if (node?.type === 'Literal') return typeof node.value === 'string' ? node.value : undefined
  if (node?.type !== 'TemplateLiteral' || node.expressions.length) return undefined
  return node.quasis[0]?.value.cooked ?? undefined
}

/** The plain access, neither computed nor optional, of which `node` is the object. */
export function accessOn(node: Node): Access | undefined {
  const parent = parentOf(node)
  if (parent.type !== 'MemberExpression' || parent.object !== node) return undefined
  return parent.computed || parent.optional ? undefined : { node: parent, name: parent.property.name }
}

/** The plain call of which `node` is the callee. */
export function callOf(node: Node): CallExpression | undefined {
  const parent = parentOf(node)
  return parent.type === 'CallExpression' && parent.callee === node && !parent.optional ? parent : undefined
}

export function hasSpread(call: CallExpression): boolean {
  return call.arguments.some(({ type }) => type === 'SpreadElement')
}

/** The function that returns `node`, if one does. */
export function returnerOf(node: Node): FunctionNode | undefined {
  const parent = parentOf(node)
  const isReturned = parent.type === 'ReturnStatement' || (isFunction(parent) && parent.body === node)
  return isReturned ? closest(node, isFunction) : undefined
}

/** Whether `node` is only mentioned, as in `void $`, which quiets a linter. */
export function isIdle(node: Node): boolean {
  const parent = parentOf(node)
  if (parent.type === 'UnaryExpression') return parent.operator === 'void' || isIdle(parent)
  return parent.type === 'ExpressionStatement'
}

/** The key of a property, unless it is spread or computed. */
export function keyOf(property: Node): string | undefined {
  if (property.type !== 'Property' || property.computed) return undefined
  return property.key.type === 'Identifier' ? property.key.name : literalText(property.key)
}

/** The expression that an object literal last spells for a key. */
export function valueAt(node: Node | null | undefined, key: string): Node | undefined {
  if (node?.type !== 'ObjectExpression') return undefined
  const property = node.properties.findLast(candidate => keyOf(candidate) === key)
  return property?.type === 'Property' ? property.value : undefined
}

/** Whether `node` is an object literal with no spread, computed key or accessor. */
export function isWrittenOut(node: Node | null | undefined): node is ObjectExpression {
  return (
    node?.type === 'ObjectExpression' &&
    node.properties.every(
      property => property.type === 'Property' && property.kind === 'init' && !property.computed,
    )
  )
}
