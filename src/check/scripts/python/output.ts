import { isFields } from '../../../events/data.ts'
import type { Position } from '../../../events/problem.ts'
import type { Answer, Exit, Print, Stream } from '../script.ts'
import { ancestorsOf, type Call, childrenOf, functionOf, type PythonTree, type SyntaxNode } from './tree.ts'

const EXITS = /^(?:sys\.exit|exit|quit|os\._exit|SystemExit)$/

function streamOf(tree: PythonTree, call: Call | undefined): Stream | undefined {
  if (!call) return undefined
  if (call.name === 'print') {
    const [, file = 'sys.stdout'] =
      /\bfile\s*=\s*([\w.]+)\s*(?:,[^()]*)?\)$/.exec(tree.textOf(call.node)) ?? []
    return streamNamed(file)
  }
  return call.name === 'json.dump'
    ? streamNamed(tree.textOf(call.args[1]))
    : streamNamed(call.name.replace(/\.write$/, ''))
}

function streamNamed(name: string): Stream | undefined {
  return (['stdout', 'stderr'] as const).find(stream => name === `sys.${stream}`)
}

export function exitsIn(tree: PythonTree): Exit[] {
  return tree.calls
    .filter(({ name }) => EXITS.test(name))
    .flatMap(({ args: [code] }) => (code ? codesOf(tree, code) : []))
    .map(code => exitWith(tree, code))
}

/** `code`, or for `sys.exit(main())`, what `main` returns. */
function codesOf(tree: PythonTree, code: SyntaxNode): SyntaxNode[] {
  const name = tree.callAt(code)?.name
  const returns = tree.nodes.filter(
    node => name && node.name === 'ReturnStatement' && functionAround(tree, node) === name,
  )
  return returns.length > 0 ? returns.flatMap(statement => childrenOf(statement)[1] ?? []) : [code]
}

function functionAround(tree: PythonTree, node: SyntaxNode): string {
  return tree.textOf(functionOf(node)?.getChild('VariableName'))
}

function exitWith(tree: PythonTree, code: SyntaxNode): Exit {
  const ancestors = ancestorsOf(code)
  const bodies = ancestors.filter(({ name }) => name === 'Body')
  const statement = ancestors.find(({ name }) => name.endsWith('Statement')) ?? code
  const before = childrenOf(statement.parent).filter(({ name, to }) => name !== ':' && to <= statement.from)
  const prints = before.flatMap(each => printOf(tree, each) ?? [])
  const value = tree.literalOf(code)
  const branch = bodies.find(({ parent }) => parent?.name === 'IfStatement')
  const condition = tree.textOf(branch?.prevSibling)
  return {
    at: tree.at(code),
    // `sys.exit("text")` prints the text and exits 1.
    code: typeof value === 'string' ? 1 : typeof value === 'number' ? value : undefined,
    prints: typeof value === 'string' ? [...prints, { stream: 'stderr', text: tree.textOf(code) }] : prints,
    mayPrintMore: prints.length < before.length,
    condition: condition.includes('__name__') ? '' : condition,
    isAfterError: bodies.some(
      body => body.parent?.name === 'TryStatement' && body.prevSibling?.name !== 'try',
    ),
  }
}

function printOf(tree: PythonTree, statement: SyntaxNode): Print | undefined {
  const call = tree.callAt(statement.firstChild)
  const stream = streamOf(tree, call)
  return stream && { stream, text: call?.args.map(each => tree.textOf(each)).join(' ') ?? '' }
}

export function answersIn(tree: PythonTree): Answer[] {
  const printed = tree.calls.flatMap(call => {
    const stream = streamOf(tree, call)
    const [first] = call.args
    const dumps = tree.callAt(first?.name === 'BinaryExpression' ? first.firstChild : first)
    const value = call.name === 'json.dump' ? first : dumps?.name === 'json.dumps' ? dumps.args[0] : undefined
    return stream && value ? valuesOf(tree, value).map(node => ({ node, stream })) : []
  })
  const others = tree.nodes.filter(
    node =>
      node.name === 'DictionaryExpression' &&
      node.parent?.name !== 'AssignStatement' &&
      /^\{\s*["']hookSpecificOutput/.test(tree.textOf(node)) &&
      !printed.some(each => each.node.from === node.from),
  )
  return [...printed, ...others.map(node => ({ node, stream: undefined }))]
    .map(({ node, stream }) => ({ at: tree.at(node), value: tree.literalOf(node), stream }))
    .filter(({ value }) => isFields(value))
}

/** `node`, or for the first parameter of a function, what each call of that function passes. */
function valuesOf(tree: PythonTree, node: SyntaxNode): SyntaxNode[] {
  const parameter = functionOf(node)?.getChild('ParamList')?.getChild('VariableName')
  if (tree.textOf(parameter) !== tree.textOf(node)) return [node]
  return tree.calls.flatMap(({ name, args }) => (name === functionAround(tree, node) && args[0]) || [])
}

export function bannersIn(tree: PythonTree): Position[] {
  const isConditional = ({ name }: SyntaxNode): boolean => /^(?:If|For|While|Try|Match)Statement$/.test(name)
  return tree.calls
    .filter(
      call => streamOf(tree, call) === 'stdout' && /^f?["'][^{}"]*[a-z]{2}/i.test(tree.textOf(call.args[0])),
    )
    .filter(
      ({ node }) =>
        ['', 'main'].includes(functionAround(tree, node)) && !ancestorsOf(node).some(isConditional),
    )
    .map(({ node }) => tree.at(node))
}
