import type { CallExpression, Node } from 'oxc-parser'
import type { Tier } from '../../../events/origin.ts'
import type { Position, ProblemCode } from '../../../events/problem.ts'
import { positionOf, type SourceFile } from '../graph.ts'
import type { Refusals } from '../refusals.ts'
import type { OwnFunction } from './functions.ts'
import { type Identifier, scopeDeclaredBy, scopesOf } from './scopes.ts'
import { closest, contains, type FunctionNode, isFunction } from './syntax.ts'

/** One `on(...)` in the source. */
export interface Registration {
  readonly file: SourceFile
  readonly call: CallExpression
  readonly pattern: string
  readonly matcher: Node | undefined
  readonly hook: OwnFunction
  /** The function given to `.catch`. */
  readonly handler: OwnFunction | undefined
}

/** One `$.noun.method(...)` in the source. */
export interface NounCall {
  readonly file: SourceFile
  readonly call: CallExpression
  /** `noun.method` */
  readonly name: string
}

/** What a scan has found so far, and the steps that its rules share. */
export class Scanner {
  readonly registrations: Registration[] = []
  readonly calls: NounCall[] = []
  readonly bypasses: (Position & { readonly tier: Tier })[] = []
  readonly #refusals: Refusals
  readonly #visits = new Map<Node, Set<string>>()

  constructor(refusals: Refusals) {
    this.#refusals = refusals
  }

  refuse(code: ProblemCode, file: SourceFile, node: Node, message: string, fix?: string): void {
    this.#refusals.add(code, positionOf(file, node), message, fix)
  }

  /** True once for each node and purpose, so that recursion ends. */
  isFirstVisit(node: Node, purpose: string): boolean {
    const purposes = this.#visits.get(node) ?? new Set()
    this.#visits.set(node, purposes)
    return purposes.size < purposes.add(purpose).size
  }

  /** The uses of the parameter through which a function receives `$` or `on`, which must be a plain name. */
  usesOfParameter({ file, node }: OwnFunction, index: number, role: '$' | 'on'): Identifier[] {
    const hidden = scopesOf(file.unit)
      .named('arguments')
      .find(use => closest(use, hasOwnArguments) === node)
    if (hidden) {
      const message = `This function receives ${role}, so it cannot read \`arguments\`.`
      this.refuse('scan-parameter', file, hidden, message)
    }
    const parameter = node.params.find((found, at) => at === index || found.type === 'RestElement')
    if (!parameter) return []
    if (parameter.type === 'Identifier') return this.usesOfName(file, parameter, role)
    const message = `The parameter that receives ${role} is a pattern, a rest or has a default.`
    this.refuse('scan-parameter', file, parameter, message)
    return []
  }

  /** The uses of the variable that `identifier` declares, which nothing in its scope may declare again. */
  usesOfName(file: SourceFile, identifier: Identifier, role: string): Identifier[] {
    const scopes = scopesOf(file.unit)
    const scope = scopeDeclaredBy(identifier) as Node
    for (const other of scopes.bindingsOf(identifier.name)) {
      if (other.identifier === identifier || !contains(scope, other.scope)) continue
      if (role !== 'on' && this.#isInInnerHook(file, scope, other.scope)) continue
      const held = identifier.name === role ? '' : `, which holds ${role},`
      const message = `\`${identifier.name}\`${held} is declared again inside the function that has it.`
      this.refuse('scan-shadowed', file, other.identifier, message)
    }
    return scopes.usesOf({ identifier, scope })
  }

  /** A hook that another one registers has a `$` and a `next` of its own. */
  #isInInnerHook(file: SourceFile, outer: Node, node: Node): boolean {
    return this.registrations
      .flatMap(({ hook, handler }) => [hook, handler])
      .some(
        inner =>
          inner?.file === file &&
          inner.node !== outer &&
          contains(outer, inner.node) &&
          contains(inner.node, node),
      )
  }
}

function hasOwnArguments(node: Node): node is FunctionNode {
  return isFunction(node) && node.type !== 'ArrowFunctionExpression'
}
