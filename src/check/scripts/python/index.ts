import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { type Finding, found } from '../../finding.ts'
import type { InputRead, Script, Source, VariableUse } from '../script.ts'
import { answersIn, bannersIn, exitsIn } from './output.ts'
import { raisesIn, slipsIn } from './slips.ts'
import { childrenOf, functionOf, PythonTree, type SyntaxNode } from './tree.ts'

const PARSES_STDIN = /^json\.loads?\(\s*sys\.stdin\b/

export function readPython(source: Source): Script {
  const tree = new PythonTree(source)
  const argument = tree.nodes.find(
    node => node.name === 'MemberExpression' && tree.textOf(node) === 'sys.argv[1]',
  )
  return {
    source,
    exits: [...exitsIn(tree), ...raisesIn(tree)],
    answers: answersIn(tree),
    banners: bannersIn(tree),
    variables: variablesIn(tree),
    reads: readsIn(tree),
    argumentAt: argument && tree.at(argument),
    isWhole: !importsOwnCode(tree),
    faults: [...printedDictionaries(tree), ...slipsIn(tree)],
  }
}

/** `owner.get("key")` or `owner["key"]`. */
function lookupAt(tree: PythonTree, node: SyntaxNode): { owner: SyntaxNode; key: string } | undefined {
  const call = tree.callAt(node)
  const isGet = call?.name.endsWith('.get')
  const isIndex = node.name === 'MemberExpression' && node.lastChild?.name === 'Subscript'
  const isWritten = node.parent?.name === 'AssignStatement' && node.parent.from === node.from
  const owner = isGet ? node.firstChild?.firstChild : isIndex && !isWritten ? node.firstChild : undefined
  const key = isGet ? call?.args[0] : childrenOf(node.lastChild)[1]
  return owner && key?.name === 'String' ? { owner, key: String(tree.literalOf(key)) } : undefined
}

function variablesIn(tree: PythonTree): VariableUse[] {
  return tree.nodes.flatMap(node => {
    const call = tree.callAt(node)
    const lookup = lookupAt(tree, node)
    const name =
      call?.name === 'os.getenv'
        ? tree.literalOf(call.args[0])
        : tree.textOf(lookup?.owner) === 'os.environ' && lookup?.key
    return typeof name === 'string' ? [{ at: tree.at(node), name, hasFallback: !!call }] : []
  })
}

function readsIn(tree: PythonTree): InputRead[] {
  const parses = tree.calls.filter(({ name }) => /^json\.loads?$/.test(name))
  const isOnlyOne =
    parses.length === 1 && parses[0]?.name === 'json.loads' && /sys\.stdin\.read/.test(tree.source.text)

  const held = new Map<string, string[] | undefined>()

  /** The field of the event that an expression holds. Empty for the event itself. */
  function pathOf(node: SyntaxNode | null | undefined, depth = 0): string[] | undefined {
    if (!node || depth > 20) return undefined
    const text = tree.textOf(node)
    const lookup = lookupAt(tree, node)
    if (lookup) return pathOf(lookup.owner, depth + 1)?.concat(lookup.key)
    if (node.name === 'ParenthesizedExpression') return pathOf(childrenOf(node)[1], depth + 1)
    if (node.getChild('or')) return pathOf(node.firstChild, depth + 1)
    if (node.name === 'VariableName') return pathHeldBy(node, depth)
    const isParse = parses.some(call => call.node.from === node.from && call.node.to === node.to)
    return isParse && (isOnlyOne || PARSES_STDIN.test(text)) ? [] : undefined
  }

  /** Each name is followed once in each function, or calls that pass it around would multiply the work. */
  function pathHeldBy(name: SyntaxNode, depth: number): string[] | undefined {
    const key = `${functionOf(name)?.from} ${tree.textOf(name)}`
    if (held.has(key)) return held.get(key)
    held.set(key, undefined)
    const values = tree.valuesInScope(name).filter(each => !/^(?:\{\}|None)$/.test(tree.textOf(each)))
    const [path, ...others] = values.map(value => pathOf(value, depth + 1))
    if (path && others.every(other => other?.join() === path.join())) held.set(key, path)
    return held.get(key)
  }

  return tree.nodes.flatMap(node => {
    const isTest = node.name === 'BinaryExpression' && /^[=!]=$/.test(tree.textOf(node.getChild('CompareOp')))
    const path = isTest ? pathOf(node.firstChild) : lookupAt(tree, node) && pathOf(node)
    const equals = isTest ? tree.literalOf(node.lastChild) : undefined
    return path?.length
      ? [{ at: tree.at(node), path, equals: typeof equals === 'string' ? equals : undefined }]
      : []
  })
}

function importsOwnCode(tree: PythonTree): boolean {
  const { file, text } = tree.source
  const modules = tree.nodes
    .filter(({ name }) => name === 'ImportStatement')
    .map(node => tree.textOf(childrenOf(node)[1]))
  const isBeside = (name: string): boolean =>
    [name, `${name}.py`].some(each => file && existsSync(join(dirname(file), each)))
  return text.includes('sys.path') || modules.some(isBeside)
}

function printedDictionaries(tree: PythonTree): Finding[] {
  const message = 'This prints a Python dictionary, whose single quotes are not JSON, so none of it is read.'
  return tree.calls
    .filter(({ name, args, node }) => {
      const keys =
        name === 'print' &&
        !tree.textOf(node).includes('file=') &&
        Object.keys(Object(tree.literalOf(args[0])))
      return keys && (keys.includes('hookSpecificOutput') || keys.includes('decision'))
    })
    .map(({ node }) => found('output-invalid-json', tree.at(node), message, 'Print json.dumps(…) of it.'))
}
