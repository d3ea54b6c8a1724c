import type { SyntaxNode } from 'unbash'
import { quoted } from '../../../classic/finding.ts'
import { parseObject } from '../../../classic/read/stdout.ts'
import { type Findings, found } from '../../finding.ts'
import { fateOf, isUnconditional, streamOf } from './flow.ts'
import { drainsStdin, fieldHeldBy, variableIn } from './input.ts'
import { printedBy } from './output.ts'
import { HOLE, type ShellTree } from './tree.ts'

const BASH_ONLY: Partial<Record<SyntaxNode['type'], string>> = {
  ArithmeticCommand: '(( … ))',
  ArithmeticFor: 'for (( … ))',
  ArrayValue: 'name=( … )',
  CaseModification: '${name,,}',
  HereString: '<<<',
  ProcessSubstitution: '<( … )',
  Replace: '${name/a/b}',
  Slice: '${name:1}',
  TestCommand: '[[ … ]]',
}

/** Fields that often hold quotes, backslashes or line breaks. */
const FREE_TEXT = ['command', 'prompt', 'content', 'new_string', 'last_assistant_message']

export function* faultsIn(tree: ShellTree): Findings {
  if (tree.source.language === 'sh') yield* bashUnderSh(tree)
  yield* stdinReadTwice(tree)
  yield* streamsByPath(tree)
  yield* exitsInSubshells(tree)
  yield* spoiledJson(tree)
}

function* bashUnderSh(tree: ShellTree): Findings {
  for (const node of tree.nodes) {
    const syntax = BASH_ONLY[node.type] ?? bashWordIn(tree, node)
    if (!syntax) continue
    const effect = syntax.startsWith('&>')
      ? 'puts the command in the background, and redirects nothing'
      : 'fails'
    const message = `${quoted(syntax)} is bash syntax, but this runs in sh. Where sh is dash, as on Debian and Ubuntu, it ${effect}.`
    const fix = tree.source.file
      ? 'Start the script with "#!/usr/bin/env bash", and run it by its path or with bash.'
      : 'Move the command into a script that starts with "#!/usr/bin/env bash". "shell": "bash" does not help.'
    yield found('bash-under-sh', tree.at(node), message, fix)
    return
  }
}

function bashWordIn(tree: ShellTree, node: SyntaxNode): string | undefined {
  if (node.type === 'Redirect') return node.operator.startsWith('&>') ? node.operator : undefined
  if (node.type === 'Function') return /^function\s/.test(tree.textOf(node)) ? 'function' : undefined
  if (node.type !== 'Command') return undefined
  const [name = '', ...args] = tree.wordsOf(node)
  if (name === 'set' && args.includes('pipefail') && node.redirects.length === 0) return 'pipefail'
  if ((name === '[' || name === 'test') && args.includes('==')) return '[ a == b ]'
  return ['source', 'declare', 'mapfile', 'shopt'].includes(name) ? name : undefined
}

function* stdinReadTwice(tree: ShellTree): Findings {
  const readers = tree.all('Command').filter(command => drainsStdin(tree, command))
  const [first, second] = readers
  if (!first || !second || !isUnconditional(tree, first) || isRetry(tree, first, second)) return
  const message = 'An earlier command has read all of stdin, so this one gets nothing.'
  yield found('stdin-read-twice', tree.at(second), message)
}

/** `first || second`, where the second serves only if the first could not. */
function isRetry(tree: ShellTree, first: SyntaxNode, second: SyntaxNode): boolean {
  const list = tree.ancestorsOf(second).find(({ type }) => type === 'AndOr')
  return (
    list?.type === 'AndOr' &&
    list.operators.includes('||') &&
    list.commands.some(each => each === second) &&
    tree.ancestorsOf(first).includes(list)
  )
}

function* streamsByPath(tree: ShellTree): Findings {
  const words = [
    ...tree.all('Redirect').map(({ target }) => target),
    ...tree.commands('cat', 'jq', 'tee', 'grep').flatMap(({ args }) => args),
  ]
  for (const word of words) {
    if (!word || !/^"?\/dev\/std(?:in|out|err)"?$/.test(word.text)) continue
    const owner = tree.ancestorsOf(word).find(({ type }) => type === 'Command')
    const isPiped = owner && word.text.includes('stdin') && tree.parentOf(owner)?.type === 'Pipeline'
    if (isPiped && tree.parentOf(owner)?.pos !== owner.pos) continue
    const message = `A handler's streams are sockets, so opening ${word.text} fails on Linux.`
    yield found('stream-opened-by-path', tree.at(word), message)
  }
}

function* exitsInSubshells(tree: ShellTree): Findings {
  for (const exit of tree.commands('exit')) {
    const subshell = tree
      .ancestorsOf(exit)
      .find(node => node.type === 'Subshell' || (node.type === 'Pipeline' && node.commands.length > 1))
    if (!subshell || exit.args[0]?.text !== '2' || fateOf(tree, subshell) !== 'dropped') continue
    const message = 'This exit ends only a subshell, and the script goes on to exit 0, so nothing is blocked.'
    yield found(
      'exit-swallowed',
      tree.at(exit),
      message,
      'Use { …; } for ( … ), and feed a loop with < or <<< in place of a pipe.',
    )
  }
}

function* spoiledJson(tree: ShellTree): Findings {
  for (const command of tree.commands('echo', 'printf', 'cat')) {
    const text = printedBy(tree, command)?.trim() ?? ''
    const isAnswer = /^\{.*(?:decision|hookSpecificOutput|continue|systemMessage).*\}$/is.test(text)
    if (!isAnswer || streamOf(tree, command) !== 'stdout') continue
    if (!text.includes(HOLE) && !parseObject(text)) {
      yield found(
        'output-invalid-json',
        tree.at(command),
        'What this prints is not valid JSON, so none of it is read.',
      )
    }
    const inside = tree.nodes.filter(
      node => node.type.endsWith('Expansion') && nearestCommand(tree, node) === command,
    )
    const name = inside
      .map(variableIn)
      .find(each => FREE_TEXT.includes(fieldHeldBy(tree, each)?.at(-1) ?? ''))
    if (!name) continue
    const message = `$${name} goes into JSON unescaped. A quote or a line break in it spoils the answer, and the event goes ahead.`
    yield found('output-unescaped', tree.at(command), message)
  }
}

function nearestCommand(tree: ShellTree, node: SyntaxNode): SyntaxNode | undefined {
  return tree.ancestorsOf(node).find(({ type }) => type === 'Command')
}
