import type { Command, SyntaxNode } from 'unbash'
import { pathsIn } from '../jq.ts'
import type { InputRead, VariableUse } from '../script.ts'
import { readsOwnStdin } from './flow.ts'
import type { ShellTree } from './tree.ts'

/** How many words follow each of jq's options that take any. */
const JQ_OPERANDS: Readonly<Record<string, number>> = {
  '--arg': 2,
  '--argjson': 2,
  '--rawfile': 2,
  '--slurpfile': 2,
  '--indent': 1,
}
const DECLARES = [
  'read',
  'local',
  'declare',
  'export',
  'typeset',
  'readonly',
  'getopts',
  'mapfile',
  'readarray',
]

export interface JqCall {
  readonly filter: string
  /** It parses stdin as one JSON value. */
  readonly readsStdin: boolean
}

export function jqCall(tree: ShellTree, command: Command): JqCall | undefined {
  if (command.name?.value !== 'jq') return undefined
  const words = tree.wordsOf(command).slice(1)
  const options: string[] = []
  const operands: string[] = []
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (word.startsWith('-')) options.push(word)
    else operands.push(word)
    words.splice(0, word.startsWith('--') ? (JQ_OPERANDS[word] ?? 0) : 0)
  }
  const isOtherwiseFed = options.some(option =>
    /^-\w*[nRsf]|^--(?:null|raw-in|slurp$|from|version)/.test(option),
  )
  return { filter: operands[0] ?? '.', readsStdin: operands.length < 2 && !isOtherwiseFed }
}

/** Whether a command reads the event from stdin to its end. */
export function drainsStdin(tree: ShellTree, command: Command): boolean {
  const isCat = /^cat(?: -| \/dev\/stdin)?$/.test(tree.wordsOf(command).join(' '))
  return (isCat || !!jqCall(tree, command)?.readsStdin) && readsOwnStdin(tree, command)
}

/** The last command of `name=$(…)`, if that is the variable's only value. */
export function commandFilling(tree: ShellTree, name: string | undefined): Command | undefined {
  const value = name === undefined ? undefined : tree.assignmentOf(name)?.value
  const part = value?.type === 'Word' ? onlyPartOf(value) : undefined
  const filler = part?.type === 'CommandExpansion' ? part.script?.commands[0]?.command : undefined
  const first = filler?.type === 'AndOr' ? filler.commands[0] : filler
  const last = first?.type === 'Pipeline' ? first.commands.at(-1) : first
  return last?.type === 'Command' ? last : undefined
}

function onlyPartOf(node: SyntaxNode): SyntaxNode | undefined {
  if (node.type !== 'Word' && node.type !== 'DoubleQuoted') return node
  const [part, second] = node.parts ?? []
  return part && !second ? onlyPartOf(part) : undefined
}

/** The variable that `node` expands, if it is nothing else. */
export function variableIn(node: SyntaxNode | undefined): string | undefined {
  const part = node && onlyPartOf(node)
  if (part?.type === 'SimpleExpansion') return part.text.slice(1)
  return part?.type === 'ParameterExpansion' && !part.operation ? part.parameter : undefined
}

/** The fields of the event that a `jq` reads, straight from stdin or from a variable that holds it. */
export function pathsReadBy(tree: ShellTree, command: Command): string[][] {
  const call = jqCall(tree, command)
  if (!call?.readsStdin) return []
  const pipeline = tree.parentOf(command)
  const feeder =
    pipeline?.type === 'Pipeline' ? pipeline.commands[pipeline.commands.indexOf(command) - 1] : undefined
  const echoed = feeder?.type === 'Command' && /^(?:echo|printf)$/.test(feeder.name?.value ?? '')
  const word = echoed
    ? feeder.args.at(-1)
    : command.redirects.find(each => each.type === 'HereString')?.target
  const origin = word ? commandFilling(tree, variableIn(word)) : (feeder ?? command)
  const isEvent =
    origin?.type === 'Command' &&
    (origin === command || origin.name?.value === 'cat') &&
    drainsStdin(tree, origin)
  return isEvent ? pathsIn(call.filter) : []
}

/** The field of the event that a variable holds as raw text. */
export function fieldHeldBy(tree: ShellTree, name: string | undefined): string[] | undefined {
  const command = commandFilling(tree, name)
  const isRaw = command && tree.wordsOf(command).some(word => /^-\w*r/.test(word))
  return isRaw && !jqCall(tree, command)?.filter.includes('|') ? pathsReadBy(tree, command)[0] : undefined
}

/** The two sides of each test, and the word of a `case` with each of its patterns. */
export function comparisonsIn(tree: ShellTree): (SyntaxNode | undefined)[][] {
  return [
    ...tree.all('TestBinary').map(({ left, right }) => [left, right]),
    ...tree.commands('[', 'test').map(({ args }) => [args[0], args[2]]),
    ...tree
      .all('Case')
      .flatMap(({ word, items }) => items.flatMap(({ pattern }) => pattern.map(each => [word, each]))),
  ]
}

export function readsIn(tree: ShellTree): InputRead[] {
  return [
    ...tree.commands('jq').flatMap(jq => pathsReadBy(tree, jq).map(path => ({ at: tree.at(jq), path }))),
    ...comparisonsIn(tree).flatMap(([left, right]) => {
      const path = fieldHeldBy(tree, variableIn(left))
      return path && right ? [{ at: tree.at(right), path, equals: tree.expand(right) }] : []
    }),
  ]
}

/** The variables that it expands and never sets, other than from their own value. */
export function variablesIn(tree: ShellTree): VariableUse[] {
  const defaultsItself = (name: string, text: string): boolean => text.includes(`\${${name}:-}`)
  const set = new Set([
    ...tree.all('Assignment').flatMap(({ name, text }) => (defaultsItself(name, text) ? [] : name)),
    ...tree.all('For').map(({ name }) => name.value),
    ...tree.commands(...DECLARES).flatMap(({ args }) => args.map(({ text }) => text)),
    ...tree.commands('printf').flatMap(({ args }) => (args[0]?.text === '-v' && args[1]?.text) || []),
  ])
  return tree.nodes.flatMap(node => {
    const name =
      node.type === 'ParameterExpansion'
        ? node.parameter
        : node.type === 'SimpleExpansion' && node.text.slice(1)
    if (!name || set.has(name) || !/^[A-Za-z_]/.test(name)) return []
    const isTested = new RegExp(String.raw`-[nz] "?\$\{?${name}\b|\$\{${name}:?[-=+]`).test(tree.source.text)
    return [{ at: tree.at(node), name, hasFallback: isTested }]
  })
}
