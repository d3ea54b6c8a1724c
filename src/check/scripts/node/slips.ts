// Slips in a Node script that lose its input or its decision.
import type { Node } from 'oxc-parser'
import { dottedName, nodesIn, ownNodes } from '../../estree.ts'
import { type Findings, found } from '../../finding.ts'
import { asyncFunctionNamed, javaScriptSlips } from '../../slips.ts'
import { type Exit, uncaught } from '../script.ts'
import type { NodeTree } from './tree.ts'

export function* slipsIn(tree: NodeTree): Findings {
  yield* javaScriptSlips(tree.scopes, tree.at)
  for (const block of tree.nodes) {
    if (block.type !== 'Program' && block.type !== 'BlockStatement') continue
    const calls = block.body.flatMap(each =>
      each.type === 'ExpressionStatement' && each.expression.type === 'CallExpression' ? each.expression : [],
    )
    const exit = calls.find(({ callee }) => dottedName(callee) === 'process.exit')
    const reader = exit && calls.find(call => call.end < exit.start && readsLater(tree, call))
    if (!reader || ownNodes(block).some(node => isWait(node) && node.start > reader.end)) continue
    const message = `This exits before line ${tree.at(reader).line} has had the event from stdin, so nothing is checked.`
    yield found('event-never-read', tree.at(exit), message, 'Remove this exit. Node exits 0 when it is done.')
  }
}

function isWait(node: Node): boolean {
  return node.type === 'AwaitExpression' || (node.type === 'ForOfStatement' && node.await)
}

/** A listener on stdin, or an async function that waits for stdin. */
function readsLater({ scopes, textOf }: NodeTree, call: Node): boolean {
  return ownNodes(call).some(node => {
    if (node.type !== 'CallExpression') return false
    const started = asyncFunctionNamed(node.callee, scopes)
    if (started) return nodesIn(started).some(each => isWait(each) && /stdin|input/i.test(textOf(each)))
    return /^process\.stdin\.on(?:ce)?\(["'](?:data|end)/.test(textOf(node))
  })
}

/** The errors that it throws, when it catches none. */
export function throwsIn({ nodes, source, at, textOf }: NodeTree): Exit[] {
  if (/\bcatch\b|uncaughtException|unhandledRejection/.test(source.text)) return []
  return nodes.flatMap(node => (node.type === 'ThrowStatement' ? uncaught(at(node), textOf(node)) : []))
}
