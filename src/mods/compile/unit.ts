import { extname } from 'node:path'
import {
  type EcmaScriptModule,
  type ParseResult,
  type Program,
  parseSync,
  type Span,
  type ValueSpan,
} from 'oxc-parser'
import { type TransformOptions, transformSync } from 'oxc-transform'
import { LIMITS } from '../../events/limits.ts'
import { type LineAndColumn, originalPosition } from '../positions.ts'
import { TextCache } from './cache.ts'

export const LANGUAGES: Readonly<Record<string, TransformOptions['lang']>> = {
  '.ts': 'ts',
  '.tsx': 'tsx',
  '.mts': 'ts',
  '.cts': 'ts',
  '.js': 'jsx',
  '.jsx': 'jsx',
  '.mjs': 'jsx',
  '.cjs': 'jsx',
}

const TRANSFORM: TransformOptions = {
  sourceType: 'module',
  sourcemap: true,
  target: 'es2024',
  jsx: { runtime: 'classic', pragma: 'h', pragmaFrag: 'Fragment', pure: false },
  helpers: { mode: 'External' as NonNullable<TransformOptions['helpers']>['mode'] },
}

const LINE_BREAK = /\r\n|[\n\r\u2028\u2029]/g

export interface ModuleStatement extends Span {
  readonly source?: ValueSpan | null
}

export interface SyntaxFault {
  readonly line: number
  readonly message: string
}

/**
 * One source text as a plain JavaScript module, whatever file it came from. The first line of `text` holds
 * nothing of the author's, so the script's preamble goes there and moves no position.
 */
export class Unit {
  readonly text: string
  readonly mappings: string | undefined
  readonly faults: readonly SyntaxFault[]
  readonly #parsed: ParseResult
  #lineStarts: number[] | undefined

  constructor(text: string, mappings: string | undefined, faults: readonly SyntaxFault[] = []) {
    this.text = text
    this.mappings = mappings
    this.#parsed = parseSync('unit.js', text, { sourceType: 'module', preserveParens: false })
    this.faults = faults.length
      ? faults
      : this.#parsed.errors.map(({ message, labels }) => ({
          message,
          line: this.lineAt(labels[0]?.start ?? 0),
        }))
  }

  /** Its imports and exports, which cost far less than the syntax tree. */
  get record(): EcmaScriptModule {
    return this.#parsed.module
  }

  /** Built on first use. Most files never need it. */
  get tree(): Program {
    return this.#parsed.program
  }

  /** Its import and export statements, in order. */
  get statements(): ModuleStatement[] {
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
}

const units = new TextCache<Unit>(LIMITS.moduleBytes)

/** Strips types and JSX. The same text is compiled once, whichever file holds it. */
export function compileUnit(path: string, source: string): Unit {
  const lang = LANGUAGES[extname(path)]
  return units.get(`${lang} ${source}`, () => {
    const { code, map, errors } = transformSync(`unit.${lang}`, source, { ...TRANSFORM, lang })
    const faults = errors
      .filter(({ severity }) => severity === 'Error')
      .map(({ message, labels }) => ({ message, line: lineOfByte(source, labels.at(-1)?.start ?? 0) }))
    return new Unit(`\n${code.replace(/^#!.*/, '')}`, `;${map?.mappings ?? ''}`, faults)
  })
}

export function placeIn(text: string, offset: number): LineAndColumn {
  return placeAmong(lineStarts(text), offset)
}

function lineStarts(text: string): number[] {
  return [0, ...Array.from(text.matchAll(LINE_BREAK), found => found.index + found[0].length)]
}

function placeAmong(starts: readonly number[], offset: number): LineAndColumn {
  const index = starts.findLastIndex(start => start <= offset)
  return { line: index + 1, column: offset - (starts[index] ?? 0) + 1 }
}

/** The transformer counts UTF-8 bytes, where the parser counts as JavaScript does. */
function lineOfByte(source: string, byte: number): number {
  return lineStarts(Buffer.from(source).toString('utf8', 0, byte)).length
}
