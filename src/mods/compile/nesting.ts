/** The compiler recurses without a limit, and overflows the native stack at some 6,000 levels. */
const SAFE_DEPTH = 2000

/** An operator, a bracket or a separator; or a keyword that can nest without any. */
const TOKEN = /[-+*/%<>=!~&|^?:.]+|[()[\]{},;`]|\b(?:else|do|new|void|typeof|await|yield|as|in)\b/g

/**
 * The offset at which a source starts to look too deeply nested to compile safely, if it does. A guess that errs
 * on the wary side: each operator since the last separator counts as a level, in comments and strings too.
 */
export function suspiciousNesting(source: string): number | undefined {
  if (source.length < 2 * SAFE_DEPTH) return undefined
  const floors: number[] = []
  let depth = 0
  let branches = 0
  for (const { 0: token, index } of source.matchAll(TOKEN)) {
    if ('([{'.includes(token)) floors.push(++depth)
    else if (')]}'.includes(token)) depth = floors.pop() ?? 0
    else if (',;'.includes(token)) depth = floors.at(-1) ?? 0
    else if (token === 'else') branches++
    else depth += /^[!~]/.test(token) ? token.length : 1
    if (depth + branches > SAFE_DEPTH) return index
  }
  return undefined
}
