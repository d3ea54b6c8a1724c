// When a shell command runs, where its output goes, and what becomes of its exit code.
import type { Command, Redirection, SyntaxNode } from 'unbash'
import type { Stream } from '../script.ts'
import type { ShellTree } from './tree.ts'

/** `passed` is the script's own exit code. `dropped` is lost for certain. */
export type Fate = 'passed' | 'dropped' | 'handled'

const ALWAYS_SUCCEEDS = /^(?:true|:|echo|printf|exit 0)(?:\s|$)/

function redirectsOf(node: SyntaxNode): readonly Redirection[] {
  return node.type === 'Command' || node.type === 'Redirected' ? node.redirects : []
}

/** Each node from `node` upward, beside its parent. */
function stepsUp(tree: ShellTree, node: SyntaxNode): [child: SyntaxNode, parent: SyntaxNode][] {
  const ancestors = tree.ancestorsOf(node)
  return ancestors.map((parent, at) => [ancestors[at - 1] ?? node, parent])
}

/** Undefined when its stdout goes to a file, a pipe or a variable. */
export function streamOf(tree: ShellTree, command: Command): Stream | undefined {
  for (const [child, parent] of stepsUp(tree, command)) {
    const redirect = redirectsOf(child).findLast(
      ({ operator, descriptor }) =>
        operator.includes('>') && (descriptor?.type !== 'FileDescriptor' || descriptor.value === 1),
    )
    if (redirect?.type === 'Redirect') {
      return /^(?:>&2|>>?\/dev\/stderr)$/.test(redirect.operator + redirect.target?.value)
        ? 'stderr'
        : undefined
    }
    if (parent.type === 'Pipeline' && parent.commands.at(-1) !== child) return undefined
    if (parent.type === 'CommandExpansion' || parent.type === 'ProcessSubstitution') return undefined
    if (parent.type === 'Function' && isDiverted(tree, parent.name.value)) return undefined
  }
  return 'stdout'
}

function isDiverted(tree: ShellTree, functionName: string): boolean {
  return tree.commands(functionName).some(call => {
    const takers = tree
      .ancestorsOf(call)
      .filter(({ type }) => type === 'CommandExpansion' || type === 'Pipeline')
    return takers.length > 0 || call.redirects.length > 0
  })
}

/** The nearest test that decides whether `node` runs. */
export function conditionOf(tree: ShellTree, node: SyntaxNode): string {
  for (const [child, parent] of stepsUp(tree, node)) {
    if ('clause' in parent && parent.clause !== child) return tree.textOf(parent.clause)
    if (parent.type === 'Case' && parent.word !== child) return tree.textOf(parent.word)
    if (parent.type === 'AndOr' && parent.commands[0] !== child)
      return tree.source.text.slice(parent.pos, child.pos)
  }
  return ''
}

/** Whether it runs whenever the script gets as far as its line. */
export function isUnconditional(tree: ShellTree, node: SyntaxNode): boolean {
  const isDeferred = ({ type }: SyntaxNode): boolean => type === 'Function' || type === 'For'
  return conditionOf(tree, node) === '' && !tree.ancestorsOf(node).some(isDeferred)
}

/** Whether the author has provided for its failure with `||`. */
export function hasAlternative(tree: ShellTree, node: SyntaxNode): boolean {
  return stepsUp(tree, node).some(
    ([child, parent]) =>
      parent.type === 'AndOr' && parent.operators.slice(indexIn(parent.commands, child)).includes('||'),
  )
}

/** Whether what it reads on stdin is the script's own. */
export function readsOwnStdin(tree: ShellTree, command: Command): boolean {
  return stepsUp(tree, command).every(
    ([child, parent]) =>
      !redirectsOf(child).some(
        each => each.operator.startsWith('<') && !/\/dev\/stdin/.test(tree.textOf(each)),
      ) &&
      parent.type !== 'Function' &&
      (parent.type !== 'Pipeline' || parent.commands[0] === child),
  )
}

/** The simple commands that come before `node` in its own block. */
export function commandsBefore(tree: ShellTree, node: SyntaxNode): SyntaxNode[] {
  const before: SyntaxNode[] = []
  for (const [child, parent] of stepsUp(tree, node)) {
    if (parent.type === 'Statement') continue
    if (parent.type === 'AndOr') return parent.commands.slice(1, indexIn(parent.commands, child))
    if (parent.type !== 'CompoundList' && parent.type !== 'Script') break
    return parent.commands.slice(0, indexIn(parent.commands, child)).map(({ command }) => command)
  }
  return before
}

export function fateOf(tree: ShellTree, node: SyntaxNode): Fate {
  if (node.type === 'Command' && node.name?.value === 'exec') return 'passed'
  const options = tree
    .commands('set')
    .map(set => tree.wordsOf(set).join(' '))
    .join(' ')
  const stopsOnError = / -\w*e/.test(options)
  for (const [child, parent] of stepsUp(tree, node)) {
    if (parent.type === 'Statement' && parent.background) return 'dropped'
    if (parent.type === 'Pipeline' && parent.prefixes.length > 0) return 'handled'
    if (parent.type === 'Pipeline' && parent.commands.at(-1) !== child && !options.includes('pipefail')) {
      return /^(?:tee|cat|head|tail|jq|sed|tr)\b/.test(tree.textOf(parent.commands.at(-1) ?? child))
        ? 'dropped'
        : 'handled'
    }
    if (parent.type === 'AndOr') {
      const or = parent.operators.indexOf('||', indexIn(parent.commands, child))
      const rescue = or < 0 ? undefined : parent.commands[or + 1]
      if (rescue) return ALWAYS_SUCCEEDS.test(tree.textOf(rescue)) ? 'dropped' : 'handled'
    }
    if ((parent.type === 'Script' || parent.type === 'CompoundList') && !stopsOnError) {
      const later = parent.commands.slice(indexIn(parent.commands, child) + 1).map(each => tree.textOf(each))
      if (later.length > 0) return later.every(text => ALWAYS_SUCCEEDS.test(text)) ? 'dropped' : 'handled'
    }
    const isTested = 'clause' in parent && parent.clause === child
    if (isTested || /^(?:Function|CommandExpansion|ProcessSubstitution)$/.test(parent.type)) return 'handled'
  }
  return 'passed'
}

function indexIn(nodes: readonly SyntaxNode[], node: SyntaxNode): number {
  return nodes.indexOf(node)
}
