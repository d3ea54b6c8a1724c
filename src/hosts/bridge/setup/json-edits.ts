// Adds and removes members of a JSON document, and leaves every other byte as it is. jsonc-parser's own `modify`
// reformats the lines around an edit and drops the comments beside what it removes.
import { createScanner, type Node, parseTree } from 'jsonc-parser'

export type Path = readonly (string | number)[]

const LINE_BREAK = /\r\n?|\n/

interface Style {
  readonly eol: string
  readonly unit: string
}

const ONE_LINE: Style = { eol: '', unit: '' }

/** Adds `value` at the end of the array at `path`, or with `key` to the object there. */
export function append(text: string, path: Path, value: unknown, key?: string): string {
  const container = nodeAt(text, path)
  const last = container.children?.at(-1)
  const close = container.offset + container.length - 1
  const at = text.slice(0, close).trimEnd().length
  const closesOnOwnLine = LINE_BREAK.test(text.slice(at, close))
  // A bracket that hugs the last member keeps doing so, or removing the new one could not restore the text.
  const style = last && !closesOnOwnLine ? ONE_LINE : styleOf(text)
  const margin = style.eol && marginAt(text, container.offset)
  const label = key === undefined ? '' : `${JSON.stringify(key)}: `
  const member = style.eol + margin + style.unit + label + print(value, margin + style.unit, style)
  const rest = last || closesOnOwnLine ? text.slice(at) : style.eol + margin + text.slice(close)

  if (!last) return text.slice(0, at) + member + rest
  const end = last.offset + last.length
  const hasTrailingComma = commaFrom(text, end) !== undefined
  return hasTrailingComma
    ? `${text.slice(0, at)}${member},${rest}`
    : `${text.slice(0, end)},${text.slice(end, at)}${member}${rest}`
}

export function replace(text: string, path: Path, value: unknown): string {
  const { offset, length } = nodeAt(text, path)
  return (
    text.slice(0, offset) + print(value, marginAt(text, offset), styleOf(text)) + text.slice(offset + length)
  )
}

export function remove(text: string, path: Path): string {
  const node = nodeAt(text, path)
  const member = node.parent?.type === 'property' ? node.parent : node
  const siblings = member.parent?.children ?? []
  const previous = siblings[siblings.indexOf(member) - 1]
  const end = member.offset + member.length
  const comma = commaFrom(text, end) ?? (previous && commaFrom(text, previous.offset + previous.length))
  const without = (from: number, to: number): string =>
    comma !== undefined && from <= comma && comma < to
      ? text.slice(from, comma) + text.slice(comma + 1, to)
      : text.slice(from, to)

  const [before, after] = [without(0, member.offset), without(end, text.length)]
  // Its line goes too, unless something follows on it that a `//` on the line before would swallow.
  return (/^[ \t]*[\r\n]/.test(after) ? before.trimEnd() : before) + after
}

/** True for an array or object with nothing in it, not even a comment. */
export function isBlank(text: string, path: Path): boolean {
  const { offset, length } = nodeAt(text, path)
  return /^[[{]\s*[\]}]$/.test(text.slice(offset, offset + length))
}

export function lengthAt(text: string, path: Path): number {
  return nodeAt(text, path).children?.length ?? 0
}

/** Of two equal keys the last counts, as it does for `JSON.parse`. */
function nodeAt(text: string, path: Path): Node {
  let node = parseTree(text, [], { allowTrailingComma: true })
  for (const step of path) {
    const members = node?.children
    node =
      typeof step === 'number'
        ? members?.[step]
        : members?.findLast(({ children }) => children?.[0]?.value === step)?.children?.[1]
  }
  if (!node) throw new Error(`There is nothing at ${path.join('.')}.`)
  return node
}

/** Where the next token is, if it is a comma. */
function commaFrom(text: string, offset: number): number | undefined {
  const scanner = createScanner(text, true)
  scanner.setPosition(offset)
  scanner.scan()
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined
}

/** A document that is all on one line stays so. */
function styleOf(text: string): Style {
  const body = text.trim()
  if (body !== '{}' && !LINE_BREAK.test(body)) return ONE_LINE
  return { eol: LINE_BREAK.exec(text)?.[0] ?? '\n', unit: /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ' }
}

function marginAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(0, offset).split(LINE_BREAK).at(-1) ?? '')?.[0] ?? ''
}

function print(value: unknown, margin: string, { eol, unit }: Style): string {
  return JSON.stringify(value, null, unit).replaceAll('\n', eol + margin)
}
