import { found } from '../../finding.ts'
import { opaqueScript, type Script } from '../script.ts'
import { faultsIn } from './faults.ts'
import { isUnconditional, streamOf } from './flow.ts'
import { readsIn, variablesIn } from './input.ts'
import { answersIn, exitsIn, printedBy } from './output.ts'
import { slipsIn } from './slips.ts'
import { HOLE, type ShellTree } from './tree.ts'

export function readShell(tree: ShellTree): Script {
  const { source } = tree
  const [error] = tree.root.errors ?? []
  if (error) {
    const message = `The shell cannot parse this (${error.message}), so it exits 2, which blocks where a hook can.`
    return opaqueScript(source, [found('script-syntax', source.at(error.pos), message)])
  }
  const banners = tree.commands('echo', 'printf').filter(command => {
    const text = printedBy(tree, command)?.replaceAll(HOLE, '') ?? ''
    return (
      /^[^{}"]*[a-z]{2}/i.test(text) && isUnconditional(tree, command) && streamOf(tree, command) === 'stdout'
    )
  })
  const argument = tree.nodes.find(
    node =>
      node.type.endsWith('Expansion') &&
      /^\$(?:1|\{1(?::?-)?\})$/.test(tree.textOf(node)) &&
      !tree.ancestorsOf(node).some(({ type }) => type === 'Function'),
  )
  const isRerouted = tree.commands('exec').some(({ args }) => args.length === 0)
  return {
    source,
    exits: exitsIn(tree).map(exit => (isRerouted ? { ...exit, mayPrintMore: true } : exit)),
    answers: isRerouted ? [] : answersIn(tree),
    banners: isRerouted ? [] : banners.map(command => tree.at(command)),
    variables: variablesIn(tree),
    reads: readsIn(tree),
    argumentAt: argument && tree.at(argument),
    isWhole: tree.commands('.', 'source', 'eval', 'trap').length === 0,
    faults: [...faultsIn(tree), ...slipsIn(tree)],
  }
}
