/** Control characters but tab and newline, and the marks that reorder a line. */
const UNSAFE = /(?![\t\n])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu

/** Makes someone else's text safe to print: what a terminal would obey is shown as an escape instead. */
export function plain(text: string): string {
  return text
    .replaceAll('\r\n', '\n')
    .replace(UNSAFE, character => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`)
}

/** The same for a name, which must not start a line of its own. */
export function plainLine(text: string): string {
  return plain(text).replaceAll('\n', '\\n')
}
