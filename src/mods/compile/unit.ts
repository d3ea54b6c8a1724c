import type { EcmaScriptModule, OxcError, Program, Span, ValueSpan } from 'oxc-parser'
import { type LineAndColumn, originalPosition } from '../positions.ts'
import { neededPolyfills } from '../realm/environment/polyfill-names.ts'
import { lineStarts, placeAmong } from './lines.ts'
import { HELPERS, parse } from './oxc.ts'

export interface ModuleStatement extends Span {
  readonly source?: ValueSpan | null
}

export interface SyntaxFault {
  readonly line: number
  readonly message: string
  readonly fix?: string
}

/**
 * One source text as a plain JavaScript module, whatever file it came from. The first line of `text` holds
 * nothing of the author's, so the script's preamble goes there and moves no position.
 */
export class Unit {
  static #count = 0
  /** Tells it from every other unit of this process. */
  readonly serial = Unit.#count++
  readonly text: string
  readonly mappings: string | undefined
  readonly faults: readonly SyntaxFault[]
  /** Its imports and exports, which cost far less than the syntax tree. */
  readonly record: EcmaScriptModule
  #lineStarts: number[] | undefined
  #polyfills: readonly string[] | undefined
  #tree: Program | undefined
  #statements: readonly ModuleStatement[] | undefined

  constructor(text: string, mappings: string | undefined, faults: readonly SyntaxFault[] = []) {
    this.text = text
    this.mappings = mappings
    const { record, errors } = parse(text, 'js')
    this.record = record
    this.faults = faults.length ? faults : errors.map(error => faultOf(error, offset => this.lineAt(offset)))
  }

  /** Parsed again on first use: most files never need it, and keeping it costs more than parsing. */
  get tree(): Program {
    this.#tree ??= JSON.parse(parse(this.text, 'js').treeJson).node as Program
    return this.#tree
  }

  /** Its import and export statements, in order. */
  get statements(): readonly ModuleStatement[] {
    this.#statements ??= this.#findStatements()
    return this.#statements
  }

  /** The specifier of each of those that has one. */
  get requests(): ValueSpan[] {
    return this.statements.flatMap(({ source }) => source ?? [])
  }

  get polyfills(): readonly string[] {
    this.#polyfills ??= neededPolyfills(this.text.replace(`${HELPERS}.usingCtx`, 'Symbol.dispose'))
    return this.#polyfills
  }

  /** Where an offset is in `text`. */
  placeOf(offset: number): LineAndColumn {
    this.#lineStarts ??= lineStarts(this.text)
    return placeAmong(this.#lineStarts, offset)
  }

  /** The author's line for an offset in `text`. */
  lineAt(offset: number): number {
    const { line, column } = this.placeOf(offset)
    return originalPosition(this, line, column).line
  }

  #findStatements(): ModuleStatement[] {
    // The record leaves out a list that is empty or that exports only imports.
    if (/^export \{/m.test(this.text)) {
      return this.tree.body.filter(({ type }) => type.startsWith('Import') || type.startsWith('Export'))
    }
    const { staticImports, staticExports } = this.record
    return [
      ...staticImports.map(({ start, end, moduleRequest }) => ({ start, end, source: moduleRequest })),
      ...staticExports.map(({ start, end, entries }) => ({ start, end, source: entries[0]?.moduleRequest })),
    ]
      .filter(({ start }, index) => index < staticImports.length || this.text.startsWith('export', start))
      .sort((a, b) => a.start - b.start)
  }
}

export function faultOf(
  { message, labels }: Pick<OxcError, 'message' | 'labels'>,
  lineAt: (offset: number) => number,
): SyntaxFault {
  const offset = Math.max(0, ...labels.map(({ start }) => start))
  return { line: lineAt(offset), message: `This does not parse: ${message.replace(/\.$/, '')}.` }
}
