import type { Source } from '../trials/source.ts'

/** A quoted text, and all between it and an exit 2 that follows closely. */
const BEFORE_EXIT = /(?:"([^"\n]+)"|'([^'\n]+)'|`([^`\n]+)`)([^"'`]{0,80}?)(?:exit\w*\W{1,3}|return )2\b/g
const BRANCHES =
  /\b(?:if|fi|else|elif|then|case|esac|except|catch|def|function|exit|return|continue|break)\b|[{}?]|\|\||\[|;;/
const SUBSTITUTION = /\$\{[^}]*\}|\$\([^)]*\)|\$\w+|\{[^}]*\}|%[sd]|\\./
const SHORTEST_TEXT = 8

/** Whether stderr holds a message after which the source goes straight to an exit 2. */
export function announcesBlock(stderr: string, { text }: Source): boolean {
  return [...text.matchAll(BEFORE_EXIT)].some(([, double, single, template, between = '']) => {
    const message = double ?? single ?? template ?? ''
    const pieces = message.split(SUBSTITUTION).map(piece => piece.trim())
    const isSaid = pieces.join('').length >= SHORTEST_TEXT && pieces.every(piece => stderr.includes(piece))
    // A script may start all its messages alike, or say the same where it only warns.
    const isOnlyThere = pieces.some(piece => text.split(piece).length === 2)
    return isSaid && isOnlyThere && !BRANCHES.test(between)
  })
}
