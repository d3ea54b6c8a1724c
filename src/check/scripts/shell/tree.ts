import { dirname, resolve } from 'node:path'
import { type Command, forEachChild, type ParsedScript, parse, type SyntaxNode } from 'unbash'
import type { Environment } from '../../../config/types.ts'
import type { Position } from '../../../events/problem.ts'
import type { Source } from '../script.ts'

/** Stands in a word for what only running would show. Being digits, it is valid JSON inside quotes and outside. */
export const HOLE = '918273645'

type NodeOf<Type> = Extract<SyntaxNode, { type: Type }>

/** A parsed shell script, with parents, and the values of the words that can be known. */
export class ShellTree {
  readonly source: Source
  readonly root: ParsedScript
  /** In source order. */
  readonly nodes: SyntaxNode[] = []
  readonly #parents = new Map<SyntaxNode, SyntaxNode>()
  readonly #byType = new Map<SyntaxNode['type'], readonly SyntaxNode[]>()
  readonly #known: Environment
  readonly #expanding = new Set<string>()

  /** `known` holds the variables whose values are certain. */
  constructor(source: Source, known: Environment) {
    this.source = source
    this.root = parse(source.text)
    this.#known = { ...known, 0: source.file, BASH_SOURCE: source.file }
    const pending: SyntaxNode[] = [this.root]
    for (let node = pending.pop(); node; node = pending.pop()) {
      const parent = node
      this.nodes.push(parent)
      forEachChild(parent, child => {
        this.#parents.set(child, parent)
        pending.push(child)
      })
    }
    this.nodes.sort((a, b) => a.pos - b.pos)
  }

  all<Type extends SyntaxNode['type']>(type: Type): readonly NodeOf<Type>[] {
    const nodes = this.#byType.get(type) ?? this.nodes.filter(node => node.type === type)
    this.#byType.set(type, nodes)
    return nodes as readonly NodeOf<Type>[]
  }

  commands(...names: readonly string[]): Command[] {
    return this.all('Command').filter(({ name }) => name && names.includes(name.value))
  }

  parentOf(node: SyntaxNode): SyntaxNode | undefined {
    return this.#parents.get(node)
  }

  /** Innermost first. */
  ancestorsOf(node: SyntaxNode): SyntaxNode[] {
    const ancestors: SyntaxNode[] = []
    for (let parent = this.parentOf(node); parent; parent = this.parentOf(parent)) ancestors.push(parent)
    return ancestors
  }

  at({ pos }: SyntaxNode): Position {
    return this.source.at(pos)
  }

  textOf({ pos, end }: SyntaxNode): string {
    return this.source.text.slice(pos, end)
  }

  wordsOf({ name, args }: Command): string[] {
    return name ? [name, ...args].map(word => this.expand(word)) : []
  }

  /** The one assignment to a variable, if it has no other. */
  assignmentOf(name: string): NodeOf<'Assignment'> | undefined {
    const [only, second] = this.all('Assignment').filter(each => each.name === name)
    return second ? undefined : only
  }

  /** The text that a word or a part of one stands for, with a `HOLE` for each piece that is not known. */
  expand(node: SyntaxNode): string {
    switch (node.type) {
      case 'Word': {
        const text = node.parts?.map(part => this.expand(part)).join('') ?? node.value
        return node.text.startsWith('~/') ? this.#valueOf('HOME') + text.slice(1) : text
      }
      case 'DoubleQuoted':
      case 'HereDocBody':
        return node.parts?.map(part => this.expand(part)).join('') ?? node.text
      case 'Literal':
      case 'SingleQuoted':
      case 'AnsiCQuoted':
        return node.value
      case 'Assignment':
        return `${node.name}=${this.expand(node.value)}`
      case 'SimpleExpansion':
        return this.#valueOf(node.text.slice(1))
      case 'ParameterExpansion': {
        const isWhole = !node.prefix && (!node.operation || /^:?[-=?]$/.test(node.operation.operator))
        return isWhole ? this.#valueOf(node.parameter) : HOLE
      }
      case 'CommandExpansion':
        return this.#folderNamedBy(node.script?.commands[0]?.command)
      default:
        return HOLE
    }
  }

  #valueOf(name: string): string {
    const known = Object.hasOwn(this.#known, name) ? this.#known[name] : undefined
    const assignment = known === undefined && !this.#expanding.has(name) && this.assignmentOf(name)
    if (!assignment || this.#expanding.size > 4) return known ?? HOLE
    this.#expanding.add(name)
    const value = this.expand(assignment.value)
    this.#expanding.delete(name)
    // Any other text may be a first value, which `read` or a sourced file then changes.
    return value.startsWith('/') ? value : HOLE
  }

  /** `dirname PATH` and `cd PATH && pwd`, with which scripts find their neighbours. */
  #folderNamedBy(node: SyntaxNode | undefined): string {
    const [first, second] = node?.type === 'AndOr' ? node.commands : [node]
    const [name, path = ''] =
      first?.type === 'Command' ? this.wordsOf(first).filter(word => word !== '--') : []
    if (!path.startsWith('/') || path.includes(HOLE)) return HOLE
    if (name === 'dirname' && !second) return dirname(path)
    return name === 'cd' && second?.type === 'Command' && second.name?.value === 'pwd' ? resolve(path) : HOLE
  }
}
