import type { Node } from 'oxc-parser'
import type { Position } from '../../../events/problem.ts'
import type { Scopes } from '../../../mods/compile/scan/scopes.ts'
import type { Source } from '../script.ts'

/** A parsed JavaScript or TypeScript file. */
export interface NodeTree {
  readonly source: Source
  readonly scopes: Scopes
  /** In source order. */
  readonly nodes: readonly Node[]
  at(node: Node): Position
  textOf(node: Node): string
}
