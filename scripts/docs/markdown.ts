export const GENERATED =
  '<!-- Written by `npm run docs` from the tables in src/events. Edit those, not this. -->'

export function code(text: string): string {
  return `\`${text}\``
}

export function codes(names: readonly string[]): string {
  return names.map(code).join(', ')
}

export function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]): string =>
    `| ${cells.map(cell => cell.replaceAll('|', '\\|')).join(' | ')} |`
  return [line(head), `|${'---|'.repeat(head.length)}`, ...rows.map(line)].join('\n')
}

export function page(...blocks: readonly string[]): string {
  return `${blocks.join('\n\n')}\n`
}

/** Entries by the part of their name before the dot, in alphabetical order. */
export function byNamespace<T>(entries: readonly [string, T][]): [string, [string, T][]][] {
  const namespaceOf = ([name]: [string, T]): string => name.slice(0, name.indexOf('.'))
  const namespaces = [...new Set(entries.map(namespaceOf))].sort()
  return namespaces.map(namespace => [namespace, entries.filter(entry => namespaceOf(entry) === namespace)])
}
