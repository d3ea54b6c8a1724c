// Patterns that the shell or grep reads in another dialect than the one they are written in.
import type { SyntaxNode } from 'unbash'
import { type Findings, found } from '../../finding.ts'
import { variableIn } from './input.ts'
import { HOLE, type ShellTree } from './tree.ts'

/** Operators that are plain characters to basic grep. A bar beside a space is more likely a shell's pipe. */
const EXTENDED = /[\w)]\|[\w(]|(?:\\[sw]|\]| )\+|\]\{\d/
/** What only `grep -P` knows. */
const PERL = /\(\?[:!=i<]|(?<!\\)\\d/

export function* misreadPatterns(tree: ShellTree): Findings {
  yield* quotedExpressions(tree)
  yield* deadGlobs(tree)
  yield* grepDialects(tree)
}

function* quotedExpressions(tree: ShellTree): Findings {
  for (const { operator, right } of tree.all('TestBinary')) {
    const isQuoted = operator === '=~' && /^(?:"[^"]*"|'[^']*')$/.test(right.text)
    if (!isQuoted || (!/^\^|\.\*|\[:\w+:\]/.test(textOf(tree, right)) && !EXTENDED.test(textOf(tree, right))))
      continue
    const message = 'In quotes, the right side of =~ is plain text, so its operators match only themselves.'
    yield found(
      'pattern-misread',
      tree.at(right),
      message,
      'Put the pattern in a variable, and use that without quotes.',
    )
  }
}

function* deadGlobs(tree: ShellTree): Findings {
  const inBrackets = tree
    .commands('[', 'test')
    .flatMap(({ args: [, operator, right] }) => (/^[=!]?=$/.test(operator?.text ?? '') && right) || [])
  const globs = [
    ...tree.all('TestBinary').flatMap(({ operator, right }) => (operator === '=~' ? [] : right)),
    ...tree.all('CaseItem').flatMap(({ pattern }) => pattern),
  ]
  const dead = [
    ...inBrackets.filter(({ text }) => /^\*.|[\w"']\*$/.test(text)),
    ...globs.filter(({ text }) => /^(["'])\*[\w.][^"']*\1$/.test(text)),
  ]
  for (const word of dead) {
    const message = 'In quotes or in [ … ], a * is no wildcard, so this matches only that very text.'
    yield found(
      'pattern-misread',
      tree.at(word),
      message,
      'Use case or [[ … ]], with the * outside the quotes.',
    )
  }
}

function* grepDialects(tree: ShellTree): Findings {
  for (const grep of tree.commands('grep')) {
    const options = grep.args
      .filter(({ text }) => text.startsWith('-'))
      .map(({ text }) => text)
      .join(' ')
    const word = grep.args.find(({ text }) => !text.startsWith('-'))
    if (!word || /(?:^| )-\w*[FPf]|--(?:fixed|perl|file)/.test(options)) continue
    const pattern = textOf(tree, word)
    const isBasic = !/(?:^| )-\w*E|--extended/.test(options) && !/\\[|(+{]/.test(pattern)
    if (isBasic && EXTENDED.test(pattern)) {
      const message =
        'Without -E, grep takes |, + and { for plain characters, so this does not match what it seems to.'
      yield found('pattern-misread', tree.at(word), message, 'Write "grep -E".')
    } else if (PERL.test(pattern)) {
      const message = 'GNU grep knows \\d and (?…) only with -P, so this does not match what it seems to.'
      yield found('pattern-misread', tree.at(word), message, 'Write [0-9] and plain groups.')
    }
  }
}

/** The text of a word, or of the one value of the variable that it is. */
function textOf(tree: ShellTree, word: SyntaxNode): string {
  const name = variableIn(word)
  return tree.expand((name && tree.assignmentOf(name)?.value) || word).replaceAll(HOLE, '')
}
