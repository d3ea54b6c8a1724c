import type { SyntaxNode } from '@lezer/common'
import { parser } from '@lezer/python'
import type { Position } from '../../../events/problem.ts'
import { MORE_KEYS, SOME_TEXT, UNKNOWN } from '../../literal.ts'
import type { Source } from '../script.ts'

export type { SyntaxNode }

export interface Call {
  readonly node: SyntaxNode
  /** The source of what is called, such as `sys.exit`. */
  readonly name: string
  /** Those without a keyword. */
  readonly args: readonly SyntaxNode[]
}

export function childrenOf(node: SyntaxNode | null | undefined): SyntaxNode[] {
  const children: SyntaxNode[] = []
  for (let child = node?.firstChild; child; child = child.nextSibling) {
    if (child.name !== 'Comment') children.push(child)
  }
  return children
}

/** Innermost first. */
export function ancestorsOf(node: SyntaxNode): SyntaxNode[] {
  const ancestors: SyntaxNode[] = []
  for (let parent = node.parent; parent; parent = parent.parent) ancestors.push(parent)
  return ancestors
}

export function functionOf(node: SyntaxNode): SyntaxNode | undefined {
  return ancestorsOf(node).find(({ name }) => name === 'FunctionDefinition')
}

/** What stands between the commas of a pair of brackets. */
function itemsOf(node: SyntaxNode | null): SyntaxNode[][] {
  const items: SyntaxNode[][] = [[]]
  for (const child of childrenOf(node).slice(1, -1)) {
    if (child.name === ',') items.push([])
    else items.at(-1)?.push(child)
  }
  return items.filter(item => item.length > 0)
}

/** A parsed Python file. */
export class PythonTree {
  readonly source: Source
  /** In source order. */
  readonly nodes: SyntaxNode[] = []
  readonly calls: readonly Call[]
  readonly #assignments: readonly SyntaxNode[]

  constructor(source: Source) {
    this.source = source
    parser.parse(source.text).iterate({ enter: ({ node }) => void this.nodes.push(node) })
    this.#assignments = this.nodes.filter(({ name }) => name === 'AssignStatement')
    this.calls = this.nodes.flatMap(node => this.callAt(node) ?? [])
  }

  at({ from }: SyntaxNode): Position {
    return this.source.at(from)
  }

  textOf(node: SyntaxNode | null | undefined): string {
    return node ? this.source.text.slice(node.from, node.to) : ''
  }

  callAt(node: SyntaxNode | null | undefined): Call | undefined {
    if (node?.name !== 'CallExpression') return undefined
    const args = itemsOf(node.lastChild).flatMap(item => (item.length === 1 ? item : []))
    return { node, name: this.textOf(node.firstChild), args }
  }

  /** Each value that is assigned to a name, in any scope. */
  valuesOf(name: string): SyntaxNode[] {
    return this.#assignments.flatMap(node =>
      this.textOf(node.firstChild) === name ? (node.lastChild ?? []) : [],
    )
  }

  /** What a name may hold where it stands: what its own function assigns or is passed, else what the module assigns. */
  valuesInScope(name: SyntaxNode): SyntaxNode[] {
    const text = this.textOf(name)
    const owner = functionOf(name)
    const assignedIn = (scope: SyntaxNode | undefined): SyntaxNode[] =>
      this.valuesOf(text).filter(value => functionOf(value)?.from === scope?.from)
    const index = itemsOf(owner?.getChild('ParamList') ?? null).findIndex(
      ([first]) => this.textOf(first) === text,
    )
    const callee = this.textOf(owner?.getChild('VariableName'))
    const passed =
      index < 0 ? [] : this.calls.flatMap(({ name, args }) => (name === callee && args[index]) || [])
    const own = [...passed, ...assignedIn(owner)]
    return index < 0 && own.length === 0 ? assignedIn(undefined) : own
  }

  /** The value that `node` spells, as far as it is spelled. */
  literalOf(node: SyntaxNode | null | undefined, depth = 0): unknown {
    const text = this.textOf(node)
    if (!node || depth > 20) return UNKNOWN
    switch (node.name) {
      case 'String':
        return text.replace(/^\w*("""|'''|["'])(.*)\1$/s, '$2')
      case 'FormatString':
      case 'ContinuedString':
        return SOME_TEXT
      case 'Number':
        return Number(text)
      case 'Boolean':
        return text === 'True'
      case 'None':
        return null
      case 'DictionaryExpression':
        return Object.fromEntries(
          itemsOf(node).map(([key, , value]) =>
            key?.name === 'String'
              ? [this.literalOf(key), this.literalOf(value, depth + 1)]
              : [MORE_KEYS, UNKNOWN],
          ),
        )
      case 'VariableName':
        return this.literalOf(this.#unchangedValue(text), depth + 1)
      default:
        return UNKNOWN
    }
  }

  /** The value of a name that is assigned once, is no parameter, and is never indexed or asked for a method. */
  #unchangedValue(name: string): SyntaxNode | undefined {
    const [value, second] = this.valuesOf(name)
    const mayChange = this.nodes.some(
      node =>
        node.name === 'VariableName' &&
        /^(?:MemberExpression|ParamList|UpdateStatement|ForStatement)$/.test(node.parent?.name ?? '') &&
        this.textOf(node) === name,
    )
    return second || mayChange ? undefined : value
  }
}
