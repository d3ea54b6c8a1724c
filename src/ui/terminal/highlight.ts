import { type Cell, toCells } from './cells.ts'
import type { Style } from './style.ts'

const HASH_COMMENTS = /^(?:py|python|rb|ruby|sh|bash|zsh|shell|ya?ml|toml)$/
const SLASH_COMMENTS =
  /^(?:[cm]?[jt]sx?|javascript|typescript|jsonc?|[ch](?:pp)?|cs|go|java|kt|kotlin|php|rs|rust|swift)$/

const KEYWORDS = `async await break case catch class const continue def default do done elif else enum esac export
  extends false fi fn for from func function if impl import in interface let match new nil None null pub return self
  static struct switch then this throw True False true try type use var while with yield`

const STYLES: Readonly<Record<string, Style>> = {
  comment: { color: 'gray' },
  string: { color: 'green' },
  number: { color: 'yellow' },
  keyword: { color: 'magenta' },
}

function lexer(comment: RegExp): RegExp {
  const tokens = [
    `(?<comment>${comment.source})`,
    `(?<string>${/(?<quote>["'`])(?:\\.|(?!\k<quote>)[^\\\n])*\k<quote>?/.source})`,
    `(?<keyword>(?:${KEYWORDS.split(/\s+/).join('|')})\\b)`,
    /(?<number>\d[\w.]*)|\w+|[^\w"'`#/]+|./.source,
  ]
  return new RegExp(tokens.join('|'), 'gsu')
}

const LEXERS = [
  { languages: HASH_COMMENTS, tokens: lexer(/(?<!\S)#[^\n]*/) },
  { languages: SLASH_COMMENTS, tokens: lexer(/\/\/[^\n]*|\/\*.*?(?:\*\/|$)/) },
]

/** Colors comments, strings, numbers and keywords by their look alone. An unknown language stays plain. */
export function highlight(source: string, language: string): Cell[] {
  const tokens = LEXERS.find(({ languages }) => languages.test(language.toLowerCase()))?.tokens
  if (!tokens) return toCells(source)
  return [...source.matchAll(tokens)].flatMap(({ 0: text, groups = {} }) =>
    toCells(text, STYLES[Object.keys(STYLES).find(kind => groups[kind] !== undefined) ?? '']),
  )
}
