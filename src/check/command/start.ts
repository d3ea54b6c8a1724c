import { basename, extname } from 'node:path'
import type { Language } from '../scripts/script.ts'

/** What a list of words starts. */
export interface Start {
  readonly program: string
  /** Set when the program is an interpreter whose language is read here. */
  readonly language?: Language
  /** The interpreter's own options. */
  readonly options: readonly string[]
  /** The path that the interpreter is given. */
  readonly script?: string
  /** The code that the interpreter is given as text. */
  readonly code?: string
  /** What the program, or its script, gets. */
  readonly args: readonly string[]
}

const WRAPPERS = /^(?:env|exec|nice|nohup|timeout)$/
const WRAPPERS_OWN = /^(?:-|\w+=|[\d.]+[smh]?$)/

interface Interpreter {
  readonly name: RegExp
  readonly language: Language
  /** The option that is followed by code. */
  readonly evaluates?: RegExp
  /** Options that are followed by a word of their own. */
  readonly valued?: RegExp
}

const INTERPRETERS: readonly Interpreter[] = [
  { name: /^(?:sh|dash)$/, language: 'sh', evaluates: /^-\w*c$/, valued: /^-\w*o$/ },
  { name: /^bash$/, language: 'bash', evaluates: /^-\w*c$/, valued: /^-\w*o$/ },
  {
    name: /^node$/,
    language: 'node',
    evaluates: /^(?:-e|--eval)$/,
    valued: /^(?:-[rp]|--(?:require|import|print|env-file|(?:experimental-)?loader))$/,
  },
  { name: /^python[\d.]*$/, language: 'python', evaluates: /^-c$/, valued: /^-[WX]$/ },
]

/** Programs that run a script among other things, so only a word with a script's suffix counts as one. */
const RUNNERS = /^(?:bun|bunx|deno|npx|ts-node|tsx|uv|perl|ruby|zsh|pwsh)$/

const SUFFIXES: readonly (readonly [RegExp, Language])[] = [
  [/^\.(?:sh|bash)$/, 'bash'],
  [/^\.[cm]?[jt]s$/, 'node'],
  [/^\.py$/, 'python'],
]

export function languageOfSuffix(path: string): Language | undefined {
  return SUFFIXES.find(([suffix]) => suffix.test(extname(path)))?.[1]
}

export function startOf(words: readonly string[]): Start {
  const [program = '', ...args] = withoutWrappers(words)
  const name = basename(program)
  const interpreter = INTERPRETERS.find(each => each.name.test(name))
  if (interpreter) return { program, ...interpret(interpreter, args) }
  const at = RUNNERS.test(name)
    ? args.findIndex(word => /\/.*\.(?:[cm]?[jt]s|py|pl|rb|sh|ps1)$/.test(word))
    : -1
  const script = args[at]
  // Past the runner's own words, a path is only an argument of some other program.
  const isRun = args.slice(0, at).every(word => /^(?:-|run$|tsx$|ts-node$|python3?$)/.test(word))
  if (script === undefined || !isRun) return { program, options: [], args }
  const language = name === 'zsh' ? undefined : languageOfSuffix(script)
  return { program, language, options: [], script, args: args.slice(at + 1) }
}

function withoutWrappers(words: readonly string[]): readonly string[] {
  if (!WRAPPERS.test(basename(words[0] ?? ''))) return words
  const start = words.findIndex((word, at) => at > 0 && !WRAPPERS_OWN.test(word) && words[at - 1] !== '-u')
  return start < 0 ? [] : withoutWrappers(words.slice(start))
}

function interpret({ language, evaluates, valued }: Interpreter, words: string[]): Omit<Start, 'program'> {
  const options: string[] = []
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (evaluates?.test(word)) return { language, options, code: words.shift(), args: words }
    if (word === '-m' || word === '-' || word === '-s') break
    if (!word.startsWith('-')) return { language, options, script: word, args: words }
    if (valued?.test(word)) words.shift()
    else options.push(word)
  }
  return { options, args: words }
}
