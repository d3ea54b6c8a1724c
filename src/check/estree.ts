// Reading JavaScript syntax, for mods and for the scripts of classic handlers.
import type { Node } from 'oxc-parser'
import type { Scopes } from '../mods/compile/scan/scopes.ts'
import { isFunction, keyOf, literalText, parentOf } from '../mods/compile/scan/syntax.ts'
import { MORE_KEYS, SOME_TEXT, UNKNOWN } from './literal.ts'

/** `root` and all beneath it, in source order. `enters` may keep the walk out of a node's children. */
export function nodesIn(root: Node, enters: (node: Node) => boolean = () => true): Node[] {
  const nodes: Node[] = []
  const pending = [root]
  for (let node = pending.pop(); node; node = pending.pop()) {
    nodes.push(node)
    if (node !== root && !enters(node)) continue
    for (const [key, value] of Object.entries(node)) {
      if (key === 'parent' || typeof value !== 'object') continue
      for (const child of [value].flat()) if (child?.type) pending.push(child)
    }
  }
  return nodes.sort((a, b) => a.start - b.start)
}

/** What a function runs itself, without the functions inside it. */
export function ownNodes(node: Node): Node[] {
  return nodesIn(node, child => !isFunction(child))
}

/** Innermost first. */
export function ancestorsOf(node: Node): Node[] {
  const ancestors: Node[] = []
  for (let parent = node.parent; parent; parent = parent.parent) ancestors.push(parent)
  return ancestors
}

/** `a.b.c` as text, or empty for anything but names and dots. */
export function dottedName(node: Node | null | undefined): string {
  if (node?.type === 'Identifier') return node.name
  const member = memberName(node)
  return member && node?.type === 'MemberExpression' ? `${dottedName(node.object)}.${member}` : ''
}

export function memberName(node: Node | null | undefined): string | undefined {
  if (node?.type !== 'MemberExpression') return undefined
  return node.computed ? literalText(node.property) : node.property.name
}

/** The access of which `node` is the object. */
export function memberOn(node: Node): Extract<Node, { type: 'MemberExpression' }> | undefined {
  const parent = parentOf(node)
  return parent.type === 'MemberExpression' && parent.object === node ? parent : undefined
}

/** The expressions that `node` may evaluate to. */
export function branchesOf(node: Node): Node[] {
  if (node.type === 'ConditionalExpression') return [node.consequent, node.alternate].flatMap(branchesOf)
  if (node.type === 'LogicalExpression') return branchesOf(node.right)
  return node.type === 'AwaitExpression' ? branchesOf(node.argument) : [node]
}

/** The value that `node` spells, as far as it is spelled. */
export function literalOf(node: Node | null | undefined, scopes: Scopes, depth = 0): unknown {
  if (!node || depth > 20) return UNKNOWN
  const inner = (child: Node | null | undefined): unknown => literalOf(child, scopes, depth + 1)
  switch (node.type) {
    case 'Literal':
      return 'regex' in node ? regExpOf(node.regex) : node.value
    case 'TemplateLiteral':
      return node.quasis.map(({ value }) => value.cooked).join(SOME_TEXT)
    case 'ArrayExpression':
      return node.elements.map(inner)
    case 'ObjectExpression':
      return Object.fromEntries(
        node.properties.map(property => {
          const key = keyOf(property)
          return key !== undefined && property.type === 'Property'
            ? [key, inner(property.value)]
            : [MORE_KEYS, UNKNOWN]
        }),
      )
    case 'Identifier':
      return node.name === 'undefined' ? undefined : inner(unchangedValue(node, scopes))
    default:
      return isFunction(node) ? () => UNKNOWN : UNKNOWN
  }
}

/** What a `const` holds, unless something may change it afterwards. */
function unchangedValue(name: Extract<Node, { type: 'Identifier' }>, scopes: Scopes): Node | undefined {
  const value = scopes.throughConstant(name)
  const binding = scopes.resolve(name)
  if (!binding || value?.type === 'Literal') return value
  const mayChange = (use: Node): boolean => {
    const parent = parentOf(use)
    return (
      !!memberOn(use) || (parent.type === 'CallExpression' && dottedName(parent.callee) === 'Object.assign')
    )
  }
  return scopes.usesOf(binding).some(mayChange) ? undefined : value
}

function regExpOf({ pattern, flags }: { pattern: string; flags: string }): RegExp | typeof UNKNOWN {
  try {
    return new RegExp(pattern, flags)
  } catch {
    // It may be syntax of a newer Node.
    return UNKNOWN
  }
}
