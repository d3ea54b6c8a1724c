import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from 'yaml'
import { messageOf } from '../../events/data.ts'
import { type Document, FileError, type Key, type Lines, Located } from './document.ts'

/** Matches the opening fence too, so that lines in the match are lines of the file. */
const FRONTMATTER = /^\s*---[ \t]*\n(?:[^\n]*\n)*?(?=---[ \t]*(?:\n|$))/
const OPENING_FENCE = /^\s*---[ \t]*\n/

/** Parses the YAML between the `---` lines that open a Markdown file. Without them it is empty. */
export function parseFrontmatter(text: string, file: string): Document {
  const source = text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n')
  const block = source.match(FRONTMATTER)?.[0]
  if (block === undefined && OPENING_FENCE.test(source)) {
    throw new FileError('file-syntax', 1, 'The frontmatter is never closed.', 'End it with a line of ---.')
  }
  const lineCounter = new LineCounter()
  const yaml = parseDocument(quoteProse(block ?? ''), { lineCounter, prettyErrors: false })
  const lineAt = (offset = 0): number => lineCounter.linePos(offset).line

  function linesOf(node: unknown, start: unknown = node): Lines {
    const members = new Map<Key, Lines>()
    if (isSeq(node)) for (const [index, item] of node.items.entries()) members.set(index, linesOf(item))
    if (isMap(node)) {
      for (const { key, value } of node.items)
        if (isScalar(key)) members.set(String(key.value), linesOf(value, key))
    }
    return { line: lineAt(isNode(start) ? start.range?.[0] : 0), members }
  }

  // Much frontmatter is loose, which costs nothing here unless it has hooks.
  const [error] = /^\W*hooks\b/m.test(block ?? '') ? yaml.errors : []
  if (error)
    throw new FileError('file-syntax', lineAt(error.pos[0]), `The frontmatter is not YAML: ${error.message}.`)
  try {
    return {
      root: new Located(yaml.toJS() ?? {}, file, linesOf(yaml.contents)),
      leniencies: [],
      duplicates: [],
    }
  } catch (cause) {
    throw new FileError('file-syntax', 1, `The frontmatter is not YAML: ${messageOf(cause)}.`)
  }
}

/** Descriptions are written as prose ("Use when: …"), which is not YAML. Claude Code reads such files. */
function quoteProse(block: string): string {
  return block.replace(
    /^(description|argument-hint|when_to_use):[ \t]+([^\s"'|>].*)$(?!\n[ \t]+\S)/gm,
    (_line, key: string, prose: string) => `${key}: ${JSON.stringify(prose)}`,
  )
}
