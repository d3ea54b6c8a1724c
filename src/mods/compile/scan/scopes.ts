import type { CallExpression, Node, Program } from 'oxc-parser'
import type { Unit } from '../unit.ts'
import { closest, contains, isFunction, parentOf } from './syntax.ts'

export type Identifier = Extract<Node, { type: 'Identifier' }>

/** One declared variable. */
export interface Binding {
  readonly identifier: Identifier
  /** The node throughout which the name means it. */
  readonly scope: Node
}

const BLOCKS = /^(Program|StaticBlock|BlockStatement|SwitchStatement|For(In|Of)?Statement)$/

/** Where an identifier names a property, a label or another module's export, unless it is computed. */
const NOT_VARIABLES = new Set(['key', 'property', 'label', 'imported', 'exported', 'meta'])

const known = new WeakMap<Unit, Scopes>()

export function scopesOf(unit: Unit): Scopes {
  const scopes = known.get(unit) ?? new Scopes(unit.tree)
  known.set(unit, scopes)
  return scopes
}

/** What each name in a file means. One walk finds the names, and only those asked about are resolved. */
export class Scopes {
  /** Every call in the file. */
  readonly calls: CallExpression[] = []
  readonly #identifiers = new Map<string, Identifier[]>()
  readonly #bindings = new Map<string, Binding[]>()

  constructor(tree: Program) {
    // A list and no recursion: a long chain of `+` or `else if` is as deep as it is long.
    const pending: Node[] = [tree]
    for (let node = pending.pop(); node; node = pending.pop()) {
      if (node.type === 'CallExpression') this.calls.push(node)
      const fields = node as unknown as Record<string, Node | (Node | null)[] | null>
      for (const key in fields) {
        const value = fields[key]
        if (typeof value !== 'object' || value === null || key === 'parent') continue
        for (const child of Array.isArray(value) ? value : [value]) {
          if (!child?.type) continue
          child.parent = node
          if (child.type !== 'Identifier') pending.push(child)
          else if (fields.computed || !NOT_VARIABLES.has(key)) this.#note(child)
        }
      }
    }
  }

  /** Every declaration of a name. */
  bindingsOf(name: string): readonly Binding[] {
    let bindings = this.#bindings.get(name)
    if (!bindings) {
      bindings = (this.#identifiers.get(name) ?? []).flatMap(identifier => {
        const scope = scopeDeclaredBy(identifier)
        return scope ? { identifier, scope } : []
      })
      this.#bindings.set(name, bindings)
    }
    return bindings
  }

  /** The declaration that an identifier means. None for a global. */
  resolve(identifier: Identifier): Binding | undefined {
    let nearest: Binding | undefined
    for (const binding of this.bindingsOf(identifier.name)) {
      if (contains(binding.scope, identifier) && (!nearest || contains(nearest.scope, binding.scope))) {
        nearest = binding
      }
    }
    return nearest
  }

  topLevel(name: string): Binding | undefined {
    return this.bindingsOf(name).find(({ scope }) => scope.type === 'Program')
  }

  /** Every read and write of a variable, in source order. */
  usesOf({ identifier: { name }, scope }: Binding): Identifier[] {
    return (this.#identifiers.get(name) ?? [])
      .filter(
        found => contains(scope, found) && !scopeDeclaredBy(found) && this.resolve(found)?.scope === scope,
      )
      .sort((a, b) => a.start - b.start)
  }

  /** Every identifier with this name that is a variable, declared or not. */
  named(name: string): readonly Identifier[] {
    return this.#identifiers.get(name) ?? []
  }

  /** What `node` is, or the initial value of the `const` that it names. */
  throughConstant(node: Node | null | undefined): Node | undefined {
    if (node?.type !== 'Identifier') return node ?? undefined
    const binding = this.resolve(node)
    return binding && constantValue(binding)
  }

  #note(identifier: Identifier): void {
    const found = this.#identifiers.get(identifier.name)
    if (found) found.push(identifier)
    else this.#identifiers.set(identifier.name, [identifier])
  }
}

/** What a `const` with a plain name is set to. */
export function constantValue({ identifier }: Binding): Node | undefined {
  const declarator = parentOf(identifier)
  if (declarator.type !== 'VariableDeclarator') return undefined
  const declaration = parentOf(declarator)
  const isConstant = declaration.type === 'VariableDeclaration' && declaration.kind === 'const'
  return isConstant ? (declarator.init ?? undefined) : undefined
}

/** The scope in which `node`, a name or a pattern, declares. None if it is not part of a declaration. */
export function scopeDeclaredBy(node: Node): Node | undefined {
  const parent = parentOf(node)
  switch (parent.type) {
    case 'ArrayPattern':
    case 'ObjectPattern':
    case 'RestElement':
      return scopeDeclaredBy(parent)
    case 'Property':
      return parent.value === node ? scopeDeclaredBy(parent) : undefined
    case 'AssignmentPattern':
      return parent.left === node ? scopeDeclaredBy(parent) : undefined
    case 'ImportSpecifier':
    case 'ImportDefaultSpecifier':
    case 'ImportNamespaceSpecifier':
      return closest(node, isBlock)
    case 'CatchClause':
      return parent
    case 'VariableDeclarator': {
      if (parent.id !== node) return undefined
      const declaration = parentOf(parent)
      return closest(node, 'kind' in declaration && declaration.kind === 'var' ? holdsVar : isBlock)
    }
    case 'ClassDeclaration':
      return parent.id === node ? closest(parent, isBlock) : undefined
    case 'ClassExpression':
      return parent.id === node ? parent : undefined
    case 'FunctionDeclaration':
      return parent.id === node ? closest(parent, isBlock) : parent
    case 'FunctionExpression':
    case 'ArrowFunctionExpression':
      return parent.body === node ? undefined : parent
    default:
      return undefined
  }
}

function isBlock(node: Node): node is Node {
  return BLOCKS.test(node.type)
}

function holdsVar(node: Node): node is Node {
  return node.type === 'Program' || node.type === 'StaticBlock' || isFunction(node)
}
