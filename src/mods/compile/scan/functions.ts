import type { Node } from 'oxc-parser'
import { DEFAULT_LOCAL, type Definition, definitionOf, importsOf } from '../exports.ts'
import type { SourceFile } from '../graph.ts'
import { constantValue, scopesOf } from './scopes.ts'
import { type FunctionNode, isFunction, parentOf } from './syntax.ts'

export interface OwnFunction {
  readonly file: SourceFile
  readonly node: FunctionNode
}

/** What a top-level name leads to, through imports. None for any other expression. */
export function definitionAt(file: SourceFile, node: Node): Definition | undefined {
  if (node.type !== 'Identifier') return undefined
  if (scopesOf(file.unit).resolve(node)?.scope.type !== 'Program') return undefined
  return definitionOf(file, importsOf(file).get(node.name) ?? { local: node.name, start: node.start })
}

/** The function that `node` names, if it is declared at the top of one of the module's files and stays put. */
export function functionNamedBy(file: SourceFile, node: Node): OwnFunction | undefined {
  return topLevelFunction(definitionAt(file, node))
}

export function topLevelFunction(definition: Definition | undefined): OwnFunction | undefined {
  if (!definition || !('local' in definition)) return undefined
  const { file, local } = definition
  const node = local === DEFAULT_LOCAL ? defaultExportOf(file) : unchangingValue(file, local)
  return isFunction(node) ? { file, node } : undefined
}

function defaultExportOf({ unit }: SourceFile): Node | undefined {
  return unit.tree.body.find(statement => statement.type === 'ExportDefaultDeclaration')?.declaration
}

function unchangingValue({ unit }: SourceFile, name: string): Node | undefined {
  const scopes = scopesOf(unit)
  const binding = scopes.topLevel(name)
  if (!binding) return undefined
  const declaration = parentOf(binding.identifier)
  if (declaration.type !== 'FunctionDeclaration') return constantValue(binding)
  return scopes.usesOf(binding).some(isAssigned) ? undefined : declaration
}

/** Whether something is assigned to `node`. */
export function isAssigned(node: Node): boolean {
  const parent = parentOf(node)
  if (parent.type === 'Property') return parentOf(parent).type === 'ObjectPattern' && parent.value === node
  if (parent.type === 'ArrayPattern' || parent.type === 'RestElement') return true
  return /^(Assignment|For(In|Of))/.test(parent.type) && 'left' in parent && parent.left === node
}
