import { posix } from 'node:path'
import { type Command, forEachChild, parse, type SyntaxNode } from 'unbash'
import { fitsWildcard } from '../patterns.ts'

/** Programs that run the command in their arguments: those that Claude Code was seen to look through. */
const WRAPPERS = new Set(
  `builtin chrt command doas env exec flock ionice ltrace nice nocorrect noglob nohup nsenter pkexec script
  setsid stdbuf strace sudo taskset time timeout unshare watch xargs`.split(/\s+/),
)
/** Those of them that may take a file or a mask before the command. */
const TAKE_AN_OPERAND = new Set(['flock', 'script', 'taskset'])
const MOST_STARTS = 32

/** Syntax that Claude Code does not look into. Every rule selects a command that has any. */
const OPAQUE_NODES = new Set<SyntaxNode['type']>([
  'ArithmeticFor',
  'BraceGroup',
  'Case',
  'Coproc',
  'For',
  'Function',
  'ProcessSubstitution',
  'Select',
])
const EXPANSIONS = new Set<SyntaxNode['type']>([
  'ArithmeticExpansion',
  'BraceExpansion',
  'CommandExpansion',
  'ParameterExpansion',
  'SimpleExpansion',
])

/** What a shell command line would run. */
export interface Analysis {
  /** Each simple command, with and without its quotes, its assignments and its wrappers. */
  readonly commands: readonly string[]
  /** Even the programs are unknown. */
  readonly isOpaque: boolean
  /** Some arguments are known only when it runs. */
  readonly hasExpansion: boolean
}

export function analyse(source: string): Analysis {
  const commands: string[] = []
  let isOpaque = false
  let hasExpansion = false
  const pending: SyntaxNode[] = [parse(source)]
  for (let node = pending.pop(); node && !isOpaque; node = pending.pop()) {
    const spellings = node.type === 'Command' ? spell(node) : []
    commands.push(...(spellings?.map(singleSpaced) ?? []))
    isOpaque = !spellings || hidesCommands(node, source)
    hasExpansion ||= EXPANSIONS.has(node.type) && !('text' in node && node.text === '$HOME')
    forEachChild(node, child => pending.push(child))
  }
  return { commands, isOpaque, hasExpansion }
}

function hidesCommands(node: SyntaxNode, source: string): boolean {
  if (node.type === 'Script') return Boolean(node.errors?.length)
  if (node.type === 'CommandExpansion') return !node.script
  // With more on its line, it may be a program for what follows, as in `cat <<'E' | sh`.
  if (node.type === 'HereDoc') return !node.delimiter?.quoted || source[node.end] !== '\n'
  return OPAQUE_NODES.has(node.type)
}

/** Undefined when there is no telling which program runs. */
function spell({ name, prefix, args, redirects }: Command): string[] | undefined {
  const words = name ? [name, ...args] : []
  const values = words.map(word => (word.type === 'Word' ? word.value : word.text))
  const starts = findStarts(values)
  if (starts.length > MOST_STARTS || starts.some(at => isComputed(words[at]))) return undefined
  // A wrapper such as `watch` takes a whole command line as one word.
  if (starts.some(at => at > 0 && /[;&|\n]/.test(values[at] ?? ''))) return undefined
  const texts = words.map(word => word.text)
  const assignments = prefix.flatMap(each => (each.type === 'Assignment' ? each.text : []))
  const hereStrings = redirects.flatMap(each =>
    each.type === 'HereString' ? `<<< ${each.target?.text}` : [],
  )
  return [
    ...starts.flatMap(at => [values.slice(at).join(' '), texts.slice(at).join(' ')]),
    [...assignments, ...texts, ...hereStrings].join(' '),
  ]
}

function isComputed(node: SyntaxNode | undefined): boolean {
  if (node?.type !== 'Word' && node?.type !== 'DoubleQuoted') return false
  return (
    node.parts?.some(part => EXPANSIONS.has(part.type) || part.type === 'Glob' || isComputed(part)) ?? false
  )
}

/** Where a program's name may stand. A word after a wrapper's option may be its value or the program, so both count. */
function findStarts(words: readonly string[]): number[] {
  const starts: number[] = []
  let operands = 0
  for (const [at, word] of words.entries()) {
    const isWrappersOwn = at > 0 && /^(?:-|\w+=|[\d.]+[smhd]?$)/.test(word)
    if (isWrappersOwn) continue
    starts.push(at)
    const program = posix.basename(word)
    if (TAKE_AN_OPERAND.has(program)) operands++
    if (WRAPPERS.has(program) || words[at - 1]?.startsWith('-')) continue
    if (operands === 0) break
    operands--
  }
  return starts
}

/** Whether `pattern`, the inside of `Bash(…)`, may describe one of the commands. */
export function fitsCommand(pattern: string, { commands, isOpaque, hasExpansion }: Analysis): boolean {
  const wildcard = singleSpaced(pattern)
    .replace(/:\*$/, ' *')
    .replace(/\\([()*])/g, '$1')
  const namesOnlyProgram = /^[^\s*]+ ?\*$/.test(wildcard)
  if (isOpaque || (hasExpansion && !namesOnlyProgram)) return true
  // `git *` takes a bare `git` too.
  const bare = wildcard.replace(/ \*$/, '')
  return commands.some(command => fitsWildcard(wildcard, command) || fitsWildcard(bare, command))
}

function singleSpaced(text: string): string {
  return text.trim().replace(/[ \t]+/g, ' ')
}
