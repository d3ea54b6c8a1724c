const TOKEN =
  /\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]|\((?:\?(?:P?<\w+>|<?[=!]|[a-z-]*:)?)?|\{\d+(?:,\d*)?\}|\\.|./gs
const ESCAPES: Readonly<Record<string, string>> = {
  s: ' ',
  t: ' ',
  n: '\n',
  d: '7',
  w: 'a',
  S: 'a',
  W: ' ',
  D: 'a',
}
const ANCHOR = /^(?:[$^]|\\[bBAZz<>])$/
const POSIX_CLASSES: Readonly<Record<string, string>> = { space: ' ', blank: ' ', digit: '7', upper: 'A' }
const MOST_REPEATS = 100
const MOST_SAMPLES = 12

/**
 * Texts that a regular expression or a glob is likely to match: one for each alternative, up to a limit.
 * It takes the dialects of grep, JavaScript and Python alike. A miss only wastes an event.
 */
export function samplesOf(pattern: string): string[] {
  // Basic grep escapes the bars that separate alternatives. The other dialects escape a pipe that is meant.
  const isBasic = /\w\\\|[\w\\]/.test(pattern) && !/(?<!\\)[|(]/.test(pattern)
  const source = isBasic ? pattern.replace(/\\([|()+?{}])/g, '$1') : pattern
  const tokens = source.replace(/\(\?[a-z]+\)/g, '').match(TOKEN) ?? []
  return readAlternatives(tokens.reverse(), false)
}

/** Consumes `tokens`, which are in reverse, up to the end of a group. */
function readAlternatives(tokens: string[], isGroup: boolean): string[] {
  const samples: string[] = []
  let current = ['']
  for (let token = tokens.pop(); token !== undefined && !(isGroup && token === ')'); token = tokens.pop()) {
    if (token === '|') {
      samples.push(...current)
      current = ['']
    } else {
      current = inStep(current, readRepeated(token, tokens))
    }
  }
  return [...new Set([...samples, ...current])].slice(0, MOST_SAMPLES)
}

function readRepeated(token: string, tokens: string[]): string[] {
  const atoms = readAtom(token, tokens)
  const quantifier = /^(?:[*+?]|\{\d.*)$/.test(tokens.at(-1) ?? '') ? tokens.pop() : undefined
  if (quantifier === undefined) return atoms
  if (quantifier === '?') return ['']
  const count = Math.min(Number.parseInt(quantifier.slice(1), 10) || 1, MOST_REPEATS)
  return (token === '.' ? [' '] : atoms).map(atom => atom.repeat(count).slice(0, 10 * MOST_REPEATS))
}

function readAtom(token: string, tokens: string[]): string[] {
  if (token.startsWith('(')) {
    const inner = readAlternatives(tokens, true)
    return token.endsWith('!') ? [''] : inner
  }
  if (ANCHOR.test(token) || '*+?'.includes(token)) return ['']
  if (token.length === 1) return [token]
  if (token.startsWith('[')) return [memberOf(token.slice(1, -1))]
  return [token.startsWith('\\') ? (ESCAPES[token.slice(1)] ?? token.slice(1)) : token]
}

function memberOf(members: string): string {
  if (members.startsWith('^')) return /a-z|\\w|:al/.test(members) ? ' ' : 'a'
  const [, name, escaped, plain = ''] = /^(?:\[:(\w+):\]|\\(.)|(.))/s.exec(members) ?? []
  if (name) return POSIX_CLASSES[name] ?? 'a'
  return escaped ? (ESCAPES[escaped] ?? escaped) : plain
}

/** Joins each start to one end, so that all of both appear without multiplying. */
function inStep(starts: readonly string[], ends: readonly string[]): string[] {
  const length = Math.max(starts.length, ends.length)
  return Array.from({ length }, (_, at) => (starts[at] ?? starts[0] ?? '') + (ends[at] ?? ends[0] ?? ''))
}
