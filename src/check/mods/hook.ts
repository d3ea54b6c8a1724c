import type { Node } from 'oxc-parser'
import { type Fields, isFields } from '../../events/data.ts'
import type { Position } from '../../events/problem.ts'
import type { EventRow } from '../../events/row.ts'
import { rowOf } from '../../events/table.ts'
import { positionOf } from '../../mods/compile/graph.ts'
import type { OwnFunction } from '../../mods/compile/scan/functions.ts'
import type { Registration } from '../../mods/compile/scan/scanner.ts'
import { type Scopes, scopesOf } from '../../mods/compile/scan/scopes.ts'
import { callOf, type FunctionNode } from '../../mods/compile/scan/syntax.ts'
import { branchesOf, literalOf, ownNodes } from '../estree.ts'
import { UNKNOWN } from '../literal.ts'

/** A hook's function, or its handler's, with what the rules ask about it. */
export class Hook {
  readonly registration: Registration
  readonly pattern: string
  /** Absent for a glob, and for an event that is not built in. */
  readonly row: EventRow | undefined
  readonly own: OwnFunction
  readonly node: FunctionNode
  readonly scopes: Scopes

  constructor(registration: Registration, own: OwnFunction = registration.hook) {
    this.registration = registration
    this.pattern = registration.pattern
    this.row = rowOf(this.pattern)
    this.own = own
    this.node = own.node
    this.scopes = scopesOf(own.file.unit)
  }

  /** Where the `on` call is. */
  get site(): Position {
    return positionOf(this.registration.file, this.registration.call)
  }

  /** The matcher as far as it is spelled: undefined when there is none. */
  get writtenMatcher(): unknown {
    const { matcher, file } = this.registration
    return matcher && literalOf(matcher, scopesOf(file.unit))
  }

  get matcher(): Fields {
    const written = this.writtenMatcher
    return isFields(written) ? written : {}
  }

  /** The tools that the matcher names. Empty unless it names them all. */
  get tools(): string[] {
    const names = [this.matcher.tool].flat()
    return names.every(name => typeof name === 'string') ? names : []
  }

  /** The arguments of a tool are fields of `e`. */
  get isFlatCall(): boolean {
    return ['tool.call', 'tool.run', 'classic.PreToolUse'].includes(this.pattern)
  }

  /** The fields of `e`, where the event has a fixed set. */
  get fields(): readonly string[] | undefined {
    const { row } = this
    return row && 'fields' in row && Array.isArray(row.fields) ? row.fields : undefined
  }

  get usesOfEvent(): Node[] {
    return this.#usesOfParameter(1)
  }

  get usesOfNext(): Node[] {
    return this.#usesOfParameter(2)
  }

  get callsOfNext(): Extract<Node, { type: 'CallExpression' }>[] {
    return this.usesOfNext.flatMap(use => callOf(use) ?? [])
  }

  /** Each expression that it may return. */
  get results(): Node[] {
    const { body } = this.node
    if (body && body.type !== 'BlockStatement') return branchesOf(body)
    return ownNodes(this.node).flatMap(node =>
      node.type === 'ReturnStatement' && node.argument ? branchesOf(node.argument) : [],
    )
  }

  at(node: Node): Position {
    return positionOf(this.own.file, node)
  }

  literalOf(node: Node | undefined): unknown {
    return node ? literalOf(node, this.scopes) : UNKNOWN
  }

  #usesOfParameter(index: number): Node[] {
    const parameter = this.node.params[index]
    const binding = parameter?.type === 'Identifier' ? this.scopes.resolve(parameter) : undefined
    return binding ? this.scopes.usesOf(binding) : []
  }
}
