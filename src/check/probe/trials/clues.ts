import { samplesOf } from './samples.ts'

/** Quoted text, a regular expression after something that takes one, and the operand of bash's `=~`. */
const LITERAL =
  /"((?:\\.|[^"\\])*)"|'([^']*)'|`([^`]*)`|(?<=(?:^|[(,=:[!&|>~]|return|if)\s{0,8})\/((?:\\.|\[[^\]]*\]|[^/\\[])+)\/[a-z]*(?=\s*(?:[.,;)\]}]|$))|=~\s+(.+?)\s+\]\]/g
/** The patterns of a branch of `case`, and the right side of `[[ … == … ]]`. */
const GLOBS =
  /(?:^|\sin\s|;;)\s*((?:"[^"]*"|'[^']*'|\\.|[^\s()$=;"'\\]|\s\|\s)+)\)|[=!]= (\S*\*.*?) (?:\]\]|\|\||&&)/g
const COMMENT = /^\s*(?:#|\/\/|\/?\*\s)/
const IS_TESTING =
  /grep|=~|test\(|match|search|compile|includes|[sS]tarts[wW]ith|[eE]nds[wW]ith|\bin\b|==|\bif\b/
/** What every hook says, whatever it looks for. */
const PLUMBING =
  /^\W*(?:tool_|hook|permission|updated|additional|system[mM]|stop[_R]|session_|transcript_|node:|utf-?8$|__main__|use strict|(?:command|content|file_path|new_string|prompt|decision|reason|deny|allow|ask|block|data|end|fs|path|true|false|Bash|Write|Edit|Read|(?:Pre|Post)ToolUse)$)|\b(?:[Bb]locked|BLOCKED|[Dd]enied)\b|\$[{(\w]|%s|\{[a-z_]*\}|^\.{1,2}\/\w+\.[cm]?[jt]s$/
const SENTENCE = /^(?:\W*[A-Z][A-Za-z]*:? .*[a-z]{2} |.*\w[.!]$)/
const LONGEST_LINE = 1000
const LONGEST_CLUE = 200

/** Texts that the source seems to look for, likeliest first. `isList` takes each line for one. */
export function cluesIn(text: string, isList: boolean): string[] {
  const lines = text.split(/\r?\n/).filter(line => line.length < LONGEST_LINE && !COMMENT.test(line))
  const patternsOf = (line: string): string[] => (isList ? [line.trim()] : literalsIn(line))
  const isLikely = (line: string): boolean => IS_TESTING.test(line) || /\\[sbw.]/.test(line)
  const patterns = [...lines.filter(isLikely), ...lines.filter(line => !isLikely(line))].flatMap(patternsOf)
  const clues = patterns
    .filter(pattern => !PLUMBING.test(pattern) && !SENTENCE.test(pattern))
    .flatMap(pattern => [
      ...samplesOf(pattern.replaceAll('\\\\', '\\')),
      ...(/^[^\\*|[]*[(+?][^\\*|[]*$/.test(pattern) ? [pattern] : []),
    ])
    .map(clue => clue.trimStart())
  return [...new Set(clues)].filter(
    clue => /\w/.test(clue) && clue.trim().length > 1 && clue.length <= LONGEST_CLUE,
  )
}

function literalsIn(line: string): string[] {
  const captured = (pattern: RegExp): string[] =>
    [...line.matchAll(pattern)].map(match => match.slice(1).join(''))
  const globs = captured(GLOBS).map(glob => glob.replace(/["']/g, '').replace(/(?<=\S)\*(?=[^|])/g, '.*'))
  // A script written inside a command line has literals of its own.
  const literals = captured(LITERAL).flatMap(text =>
    /["']|\(\//.test(text) ? [text, ...literalsIn(text)] : text,
  )
  return [...globs, ...literals]
}
