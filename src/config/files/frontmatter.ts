import { isMap, isNode, isSeq, LineCounter, parseDocument } from 'yaml'
import { messageOf } from '../../events/data.ts'
import { type Document, FileError, type Key, type Lines, Located } from './document.ts'

/** Matches the opening fence too, so that lines in the match are lines of the file. */
const FRONTMATTER = /^\s*---[ \t]*\n(?:[^\n]*\n)*?(?=---[ \t]*(?:\n|$))/
const OPENING_FENCE = /^\s*---[ \t]*\n/
const HOOKS_KEY = /^[ "']*hooks\b/m

/** Parses the YAML between the `---` lines that open a Markdown file. Without them it is empty. */
export function parseFrontmatter(text: string, file: string): Document {
  const block = cutFrontmatter(text)
  const lineCounter = new LineCounter()
  const yaml = parseDocument(quoteProse(block), { lineCounter, prettyErrors: false })
  const lineAt = (offset = 0): number => lineCounter.linePos(offset).line

  function linesOf(node: unknown, start: unknown = node): Lines {
    const members = new Map<Key, Lines>()
    for (const [index, item] of isSeq(node) ? node.items.entries() : []) members.set(index, linesOf(item))
    for (const { key, value } of isMap(node) ? node.items : []) members.set(String(key), linesOf(value, key))
    return { line: lineAt(isNode(start) ? start.range?.[0] : 0), members }
  }

  // Much frontmatter is loose, which costs nothing here unless it has hooks.
  const [error] = HOOKS_KEY.test(block) ? yaml.errors : []
  if (error) throw notYaml(error, lineAt(error.pos[0]))
  try {
    // Aliases can make a cycle, which the trip through JSON refuses.
    const value: unknown = JSON.parse(JSON.stringify(yaml.toJS() ?? {}))
    return { root: new Located(value, file, linesOf(yaml.contents)), leniencies: [], duplicates: [] }
  } catch (cause) {
    throw notYaml(cause, 1)
  }
}

function cutFrontmatter(text: string): string {
  const source = text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n')
  const block = source.match(FRONTMATTER)?.[0]
  if (block !== undefined || !OPENING_FENCE.test(source)) return block ?? ''
  throw new FileError('file-syntax', 1, 'The frontmatter is never closed.', 'End it with a line of ---.')
}

function notYaml(cause: unknown, line: number): FileError {
  const [reason] = messageOf(cause).split('\n')
  return new FileError('file-syntax', line, `The frontmatter cannot be read as YAML: ${reason}.`)
}

/** Descriptions are written as prose ("Use when: …"), which is not YAML. Claude Code reads such files. */
function quoteProse(block: string): string {
  return block.replace(
    /^(description|argument-hint|when_to_use):[ \t]+([^\s"'|>].*)$(?!\n[ \t]+\S)/gm,
    (_line, key: string, prose: string) => `${key}: ${JSON.stringify(prose)}`,
  )
}
