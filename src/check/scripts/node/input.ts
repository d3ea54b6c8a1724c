import type { Node } from 'oxc-parser'
import { keyOf, literalText, parentOf } from '../../../mods/compile/scan/syntax.ts'
import { dottedName, memberName, memberOn } from '../../estree.ts'
import type { InputRead } from '../script.ts'
import type { NodeTree } from './tree.ts'

const STDIN = /stdin|readFileSync\(0\b/i

/** The fields of the event that the script reads, from where it parses stdin. */
export function readsIn(tree: NodeTree): InputRead[] {
  const parses = tree.scopes.calls.filter(({ callee }) => /^(?:JSON\.parse|json)$/.test(dottedName(callee)))
  const isOnlyOne =
    parses.length === 1 && STDIN.test(tree.source.text) && !/readFile\w*\((?!0|.\/dev)/.test(tree.source.text)
  const seen = new Set<Node>()

  function* follow(node: Node, path: readonly string[]): Generator<InputRead> {
    if (seen.has(node) || path.length > 2) return
    seen.add(node)
    const parent = parentOf(node)
    const member = memberName(memberOn(node))
    if (member !== undefined) {
      const isMethod = parent.parent?.type === 'CallExpression' && parent.parent.callee === parent
      if (!isMethod) yield* read(parent, [...path, member])
    } else if (/^(?:Await|Chain|TSAs|TSNonNull|Logical)Expression$/.test(parent.type)) {
      yield* follow(parent, path)
    } else if (parent.type === 'VariableDeclarator' && parent.init === node) {
      yield* bind(parent.id, path)
    } else if (parent.type === 'AssignmentExpression' && parent.right === node) {
      yield* bind(parent.left, path)
    } else if (parent.type === 'BinaryExpression' && parent.operator.includes('==') && path.length > 0) {
      yield { at: tree.at(parent), path, equals: literalText(parent.right) }
    }
  }

  function* read(node: Node, path: readonly string[]): Generator<InputRead> {
    yield { at: tree.at(node), path }
    yield* follow(node, path)
  }

  function* bind(target: Node, path: readonly string[]): Generator<InputRead> {
    if (target.type === 'AssignmentPattern') yield* bind(target.left, path)
    const binding = target.type === 'Identifier' ? tree.scopes.resolve(target) : undefined
    for (const use of binding ? tree.scopes.usesOf(binding) : []) yield* follow(use, path)
    for (const property of target.type === 'ObjectPattern' ? target.properties : []) {
      const key = keyOf(property)
      if (key === undefined || property.type !== 'Property') continue
      const name = property.value.type === 'Identifier' ? tree.scopes.resolve(property.value) : undefined
      if (name && tree.scopes.usesOf(name).length === 0) continue
      yield { at: tree.at(property), path: [...path, key] }
      yield* bind(property.value, [...path, key])
    }
  }

  return parses
    .filter(call => isOnlyOne || STDIN.test(tree.textOf(call)))
    .flatMap(call => [...follow(call, [])])
}
