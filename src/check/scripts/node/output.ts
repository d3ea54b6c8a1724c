import type { CallExpression, Node } from 'oxc-parser'
import { isFields } from '../../../events/data.ts'
import type { Position } from '../../../events/problem.ts'
import { closest, isFunction, parentOf, valueAt } from '../../../mods/compile/scan/syntax.ts'
import { ancestorsOf, branchesOf, dottedName, literalOf, nodesIn } from '../../estree.ts'
import type { Answer, Exit, Print, Stream } from '../script.ts'
import type { NodeTree } from './tree.ts'

const PRINTERS: ReadonlyMap<string, Stream> = new Map([
  ['console.log', 'stdout'],
  ['console.info', 'stdout'],
  ['process.stdout.write', 'stdout'],
  ['console.error', 'stderr'],
  ['console.warn', 'stderr'],
  ['process.stderr.write', 'stderr'],
])

function streamOf(node: Node): Stream | undefined {
  return node.type === 'CallExpression' ? PRINTERS.get(dottedName(node.callee)) : undefined
}

export function exitsIn(tree: NodeTree): Exit[] {
  return tree.nodes.flatMap(node => {
    const code = codeGivenBy(node)
    if (!code) return []
    const ancestors = ancestorsOf(node)
    const statement = [node, ...ancestors].find(({ type }) => type.endsWith('Statement')) ?? node
    const block = parentOf(statement)
    const siblings: readonly Node[] = 'body' in block && Array.isArray(block.body) ? block.body : []
    const before = siblings.slice(0, siblings.indexOf(statement))
    const prints = before.flatMap(each => printOf(tree, each) ?? [])
    const test = ancestors.find(each => each.type === 'IfStatement')?.test
    const branches = code.type === 'LogicalExpression' ? [code.left, code.right] : [code]
    return branches.flatMap(branchesOf).map(branch => {
      const value = literalOf(branch, tree.scopes)
      return {
        at: tree.at(node),
        code: typeof value === 'number' ? value : undefined,
        prints,
        mayPrintMore: prints.length < before.length,
        condition: test ? tree.textOf(test) : branch === code ? '' : tree.textOf(code),
        isAfterError: ancestors.some(isErrorHandler),
      }
    })
  })
}

function codeGivenBy(node: Node): Node | undefined {
  if (node.type === 'CallExpression' && dottedName(node.callee) === 'process.exit') return node.arguments[0]
  return node.type === 'AssignmentExpression' && dottedName(node.left) === 'process.exitCode'
    ? node.right
    : undefined
}

function isErrorHandler(node: Node): boolean {
  return (
    node.type === 'CatchClause' ||
    (node.type === 'CallExpression' && dottedName(node.callee).endsWith('.catch'))
  )
}

function printOf(tree: NodeTree, statement: Node): Print | undefined {
  const call = statement.type === 'ExpressionStatement' ? statement.expression : undefined
  const stream = call && streamOf(call)
  if (!stream || call.type !== 'CallExpression') return undefined
  return { stream, text: call.arguments.map(tree.textOf).join(' ') }
}

export function answersIn(tree: NodeTree): Answer[] {
  const streams = new Map<Node, Stream | undefined>()
  for (const node of tree.nodes)
    if (valueAt(node, 'hookSpecificOutput') && !isHeld(node)) streams.set(node, undefined)
  for (const call of tree.scopes.calls) {
    const [argument] = dottedName(call.callee) === 'JSON.stringify' ? call.arguments : []
    const stream = argument && streamOf(closest(call, isCall) ?? call)
    // Anything around the JSON but a line break makes it a line of a log.
    const isAlone = nodesIn(closest(call, isCall) ?? call).every(
      node =>
        node.start >= call.start ||
        !/^(?:Literal|TemplateElement)$/.test(node.type) ||
        !/\w/.test(tree.textOf(node)),
    )
    if (stream && isAlone)
      for (const value of valuesOf(tree, argument).flatMap(branchesOf)) streams.set(value, stream)
  }
  return [...streams]
    .map(([node, stream]) => ({ at: tree.at(node), value: literalOf(node, tree.scopes), stream }))
    .filter(({ value }) => isFields(value))
}

/** An object in a variable may be filled in later. It counts once the variable is printed. */
function isHeld(node: Node): boolean {
  return /^(?:VariableDeclarator|AssignmentExpression)$/.test(parentOf(node).type)
}

function isCall(node: Node): node is CallExpression {
  return node.type === 'CallExpression'
}

/** `node`, or for the parameter of a named function, what each call of that function passes. */
function valuesOf({ scopes }: NodeTree, node: Node): Node[] {
  const binding = node.type === 'Identifier' ? scopes.resolve(node) : undefined
  const owner = binding && parentOf(binding.identifier)
  if (!binding || !isFunction(owner)) return [node]
  const holder = parentOf(owner)
  const name = dottedName(holder.type === 'VariableDeclarator' ? holder.id : owner.id)
  const index = owner.params.indexOf(binding.identifier as (typeof owner.params)[number])
  return scopes.calls.flatMap(
    call => (name && dottedName(call.callee) === name && call.arguments[index]) || [],
  )
}

export function bannersIn(tree: NodeTree): Position[] {
  const isConditional = ({ type }: Node): boolean =>
    /^(?:If|Switch|For|While|Catch|Logical|Conditional)/.test(type)
  return tree.scopes.calls
    .filter(call => {
      const text = streamOf(call) === 'stdout' && literalOf(call.arguments[0], tree.scopes)
      if (typeof text !== 'string' || !/^[^{}"]*[a-z]{2}/i.test(text)) return false
      return !ancestorsOf(call).some(node => isConditional(node) || (isFunction(node) && !isMain(node)))
    })
    .map(tree.at)
}

function isMain(node: Node): boolean {
  const parent = parentOf(node)
  if (parent.type === 'CallExpression') return dottedName(parent.callee) === 'process.stdin.on'
  return node.type === 'FunctionDeclaration' && node.id?.name === 'main'
}
