// Slips in a Python script that lose its decision.
import { type Findings, found } from '../../finding.ts'
import { type Exit, uncaught } from '../script.ts'
import { functionOf, type PythonTree } from './tree.ts'

export function* slipsIn(tree: PythonTree): Findings {
  yield* misusedMain(tree)
  if (!tree.calls.some(({ name }) => name.startsWith('re.'))) return
  for (const node of tree.nodes) {
    if (
      node.name !== 'String' ||
      !/^["'](?!["']).*(?<!\\)\\b[\w(]|^["'](?!["']).*[\w)]\\b/.test(tree.textOf(node))
    )
      continue
    const message =
      'In a plain string, \\b is a backspace and no word boundary, so this pattern never matches.'
    yield found('pattern-misread', tree.at(node), message, 'Make it a raw string: r"…".')
  }
}

function* misusedMain(tree: PythonTree): Findings {
  const main = tree.nodes.find(
    node => node.name === 'FunctionDefinition' && /^def main\b/.test(tree.textOf(node)),
  )
  if (main?.parent?.name !== 'Script') return
  const code = tree.textOf(main)
  const calls = tree.calls.filter(({ name }) => name === 'main')
  const uses = tree.nodes.filter(node => node.name === 'VariableName' && tree.textOf(node) === 'main')
  const [call] = calls
  const isDropped = calls.every(({ node }) => node.parent?.name === 'ExpressionStatement')
  const returnsTwo = tree.nodes.some(
    node =>
      node.name === 'ReturnStatement' &&
      /^return 2\b/.test(tree.textOf(node)) &&
      functionOf(node)?.from === main.from,
  )
  if (uses.length === 1 && code.includes('stdin')) {
    const fix = 'End the script with "sys.exit(main())".'
    yield found('event-never-read', tree.at(main), 'Nothing calls `main`, so nothing is checked.', fix)
  } else if (call && isDropped && returnsTwo) {
    const message = '`main` returns 2 to block, but its result is dropped, so the script exits 0.'
    yield found('exit-swallowed', tree.at(call.node), message, 'Write "sys.exit(main())".')
  }
}

/** The errors that it raises, when it catches none. */
export function raisesIn(tree: PythonTree): Exit[] {
  if (tree.nodes.some(({ name }) => name === 'except')) return []
  return tree.nodes
    .filter(node => node.name === 'RaiseStatement' && !tree.textOf(node).includes('SystemExit'))
    .map(node => uncaught(tree.at(node), tree.textOf(node)))
}
