// As much of jq's language as shows which fields a filter reads and which object it builds.
import { MORE_KEYS, SOME_TEXT, UNKNOWN } from '../literal.ts'

const TOKEN = /"(?:\\\((?:"[^"]*"|[^()"]|\([^()]*\))*\)|\\.|[^"\\])*"|(?:\.[A-Za-z_]\w*\??)+|[$\w]+|\/\/|\S/gs
const CONSTANTS: Readonly<Record<string, unknown>> = { true: true, false: false, null: null }
const DEEPEST = 20

/** The paths that a filter reads from its input, up to its first pipe. */
export function pathsIn(filter: string): string[][] {
  const tokens: readonly string[] = filter.match(TOKEN) ?? []
  const pipe = tokens.indexOf('|')
  return tokens
    .slice(0, pipe < 0 ? undefined : pipe)
    .filter((token, at) => /^\.\w/.test(token) && !/^[\])"$]/.test(tokens[at - 1] ?? ''))
    .map(token => token.replaceAll('?', '').slice(1).split('.'))
}

/** What a filter gives, if it is one literal. */
export function valueOfFilter(filter: string): unknown {
  return valueIn(filter.match(TOKEN) ?? [], 0)
}

function valueIn(tokens: readonly string[], depth: number): unknown {
  const [first = ''] = tokens
  if (tokens.length === 1 && Object.hasOwn(CONSTANTS, first)) return CONSTANTS[first]
  if (tokens.length === 1 && first.startsWith('"'))
    return first.includes('\\') ? SOME_TEXT : first.slice(1, -1)
  const members = first === '{' && depth < DEEPEST ? membersOf(tokens) : undefined
  if (!members) return UNKNOWN
  return Object.fromEntries(
    members.map(([key = '', colon, ...value]) => {
      if (key === '(' || (colon && key.startsWith('$'))) return [MORE_KEYS, UNKNOWN]
      return [key.replace(/^["$]|"$/g, ''), colon === ':' ? valueIn(value, depth + 1) : UNKNOWN]
    }),
  )
}

/** Undefined unless the opening brace closes at the last token. */
function membersOf(tokens: readonly string[]): string[][] | undefined {
  const members: string[][] = [[]]
  let open = 0
  for (const token of tokens.slice(1, -1)) {
    if ('{[('.includes(token)) open++
    if ('}])'.includes(token) && --open < 0) return undefined
    if (token === ',' && open === 0) members.push([])
    else members.at(-1)?.push(token)
  }
  return open === 0 && tokens.at(-1) === '}' ? members.filter(member => member.length > 0) : undefined
}
