import type { Node, Span } from 'oxc-parser'
import { applyEdits, blank, type Edit } from './edits.ts'
import { type Language, parse } from './oxc.ts'

interface Parameter extends Span {
  readonly optional?: boolean
  readonly typeAnnotation?: Span | null
  readonly left?: Parameter
}

const OCTAL = /^0\d|\\(?:0\d|[1-7])/

/**
 * TypeScript without the slips that stop the transformer and do not stop Claude Code, with every line in place:
 * a faulty or repeated type, `(a?: A, b: B)`, and an octal such as `'\033'`.
 */
export function withoutSlips(source: string, lang: Language): string {
  const edits: Edit[] = []
  JSON.parse(parse(source, lang).treeJson, (_, value: Node | null) => {
    const edit = value?.type && easing(source, value)
    if (edit) edits.push(edit)
    return value
  })
  return applyEdits(source, edits)
}

function easing(source: string, node: Node): Edit | undefined {
  const { start, end } = node
  switch (node.type) {
    case 'TSTypeAliasDeclaration':
    case 'TSInterfaceDeclaration':
      return emptied(source, node)
    case 'ImportDeclaration':
      return node.importKind === 'type' ? emptied(source, node) : undefined
    case 'ExportNamedDeclaration':
      return node.exportKind === 'type' ? emptied(source, node) : undefined
    case 'Literal':
      return 'regex' in node || !OCTAL.test(node.raw ?? '')
        ? undefined
        : { start, end, text: JSON.stringify(node.value) }
    case 'Identifier':
    case 'ArrayPattern':
    case 'ObjectPattern':
    case 'AssignmentPattern':
      return withoutOptionalMark(source, node)
    default:
      return undefined
  }
}

function emptied(source: string, node: Node): Edit {
  const edit = blank(source, node)
  return { ...edit, text: `;${edit.text.slice(1)}` }
}

function withoutOptionalMark(source: string, parameter: Parameter): Edit | undefined {
  if (!parameter.optional) return undefined
  const { end, typeAnnotation } = parameter.left ?? parameter
  const mark = source.lastIndexOf('?', (typeAnnotation?.start ?? end) - 1)
  return blank(source, { start: mark, end: mark + 1 })
}
