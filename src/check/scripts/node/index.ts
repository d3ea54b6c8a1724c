import type { Node } from 'oxc-parser'
import { suspiciousNesting } from '../../../mods/compile/nesting.ts'
import { parse } from '../../../mods/compile/oxc.ts'
import { Scopes } from '../../../mods/compile/scan/scopes.ts'
import { dottedName, memberName, nodesIn } from '../../estree.ts'
import { found } from '../../finding.ts'
import { opaqueScript, type Script, type Source } from '../script.ts'
import { faultsIn, importsIn } from './faults.ts'
import { readsIn } from './input.ts'
import { answersIn, bannersIn, exitsIn } from './output.ts'
import { slipsIn, throwsIn } from './slips.ts'
import type { NodeTree } from './tree.ts'

export function readNode(source: Source): Script {
  if (suspiciousNesting(source.text) !== undefined) return opaqueScript(source)
  const lang = /\.[cm]?tsx?$/.test(source.file ?? '') ? 'ts' : 'js'
  const asModule = parse(source.text, lang)
  const { errors, treeJson } = asModule.errors.length > 0 ? parse(source.text, lang, 'commonjs') : asModule
  const [error] = errors.length > 0 ? asModule.errors : []
  if (error) {
    const message = `This does not parse (${error.message}), so the script checks nothing.`
    return opaqueScript(source, [found('script-syntax', source.at(error.labels[0]?.start ?? 0), message)])
  }
  const root = JSON.parse(treeJson).node
  const tree: NodeTree = {
    source,
    scopes: new Scopes(root),
    nodes: nodesIn(root),
    at: ({ start }) => source.at(start),
    textOf: ({ start, end }) => source.text.slice(start, end),
  }
  const argument = tree.nodes.find(
    node => node.type === 'MemberExpression' && tree.textOf(node) === 'process.argv[2]',
  )
  return {
    source,
    exits: [...exitsIn(tree), ...throwsIn(tree)],
    answers: answersIn(tree),
    banners: bannersIn(tree),
    variables: tree.nodes.flatMap(node => {
      const name = variableAt(node)
      return name ? [{ at: tree.at(node), name, hasFallback: true }] : []
    }),
    reads: readsIn(tree),
    argumentAt: argument && tree.at(argument),
    isWhole: importsIn(tree).every(({ isBuiltIn }) => isBuiltIn),
    faults: [...faultsIn(tree), ...slipsIn(tree)],
  }
}

function variableAt(node: Node): string | undefined {
  const isWritten = node.parent?.type === 'AssignmentExpression' && node.parent.left === node
  const isVariable = node.type === 'MemberExpression' && dottedName(node.object) === 'process.env'
  return isVariable && !isWritten ? memberName(node) : undefined
}
