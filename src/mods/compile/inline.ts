import { LIMITS } from '../../events/limits.ts'
import type { CompiledFile } from '../program.ts'
import { TextCache } from './cache.ts'
import { placeIn } from './lines.ts'
import { Unit } from './unit.ts'

export interface InlineSource {
  readonly name: string
  /** The text of a compiled `register` function, arrow or method. */
  readonly source: string
  /** The compiled files of the test. Where one holds `source`, positions point into it exactly. */
  readonly within?: readonly CompiledFile[]
  /** Else, the place to blame. */
  readonly file?: string
  readonly line?: number
}

const METHOD_HEAD = /^(async\s+)?(?!(?:async|function)\b)(?:[\w$]+|"[^"]*"|\[[^\]]*\])\s*(?=\()/

const units = new TextCache<Unit>(LIMITS.moduleBytes)

/** A module that exports the function as `register`, on the very lines and columns where the test has it. */
export function inlineUnit({ name, source, within, file, line }: InlineSource): { path: string; unit: Unit } {
  const home = within?.find(({ code }) => code.includes(source))
  const place = home ? placeIn(home.code, home.code.indexOf(source)) : { line: line || 1, column: 1 }
  const [head = '', modifier = ''] = METHOD_HEAD.exec(source) ?? []
  const opening = `export const register = ${head && `${modifier.trim()} function`}`
  const padding = '\n'.repeat(place.line - 1) + ' '.repeat(place.column - 1 + head.length)
  const text = opening + padding + source.slice(head.length)
  const unit = units.get(`${home?.mappings} ${text}`, () => new Unit(text, home?.mappings))
  return { path: home?.path ?? file ?? name, unit }
}
