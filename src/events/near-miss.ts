import { distance } from 'fastest-levenshtein'

const MOST_EDITS = 2

/** The known name that `written` was probably meant to be. Case, hyphens and underscores do not count. */
export function nearMiss(written: string, known: readonly string[]): string | undefined {
  const word = simplify(written)
  const edits = known.map(name => distance(word, simplify(name)))
  const fewest = Math.min(...edits)
  return fewest <= Math.min(MOST_EDITS, word.length / 3) ? known[edits.indexOf(fewest)] : undefined
}

function simplify(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, '')
}
