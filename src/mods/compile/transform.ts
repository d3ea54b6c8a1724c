import { extname } from 'node:path'
import type { TransformResult } from 'oxc-transform'
import { LIMITS } from '../../events/limits.ts'
import { TextCache } from './cache.ts'
import { withoutSlips } from './easing.ts'
import { lineStarts, placeIn } from './lines.ts'
import { suspiciousNesting } from './nesting.ts'
import { crashesCompiler, type Language, transform } from './oxc.ts'
import { faultOf, type SyntaxFault, Unit } from './unit.ts'

/** By suffix, in the order that an import with no suffix tries them. */
export const LANGUAGES: Readonly<Record<string, Language>> = {
  '.ts': 'ts',
  '.tsx': 'tsx',
  '.jsx': 'jsx',
  '.js': 'js',
  '.mjs': 'js',
  '.cjs': 'js',
  '.mts': 'ts',
  '.cts': 'ts',
}

const units = new TextCache<Unit>(LIMITS.moduleBytes)

/** Strips types and JSX. The same text is compiled once, whichever file holds it. */
export function compileUnit(path: string, source: string): Unit {
  const lang = LANGUAGES[extname(path)] ?? 'js'
  return units.get(`${lang} ${source}`, () => {
    const deepAt = suspiciousNesting(source)
    if (deepAt === undefined || !crashesCompiler(source, lang)) return toUnit(source, lang)
    const message = 'This is nested too deeply to compile.'
    return broken([{ line: placeIn(source, deepAt).line, message, fix: 'Split it into several statements.' }])
  })
}

function toUnit(source: string, lang: Language): Unit {
  const first = transform(source, lang)
  const mayBeEased = !isClean(first) && lang !== 'js'
  const result = mayBeEased ? transform(withoutSlips(source, lang), lang) : first
  if (!isClean(result))
    return broken(first.errors.map(error => faultOf(error, byte => lineOfByte(source, byte))))
  const { code, map, helpersUsed } = result
  if ('decorate' in helpersUsed) {
    const { line } = placeIn(source, Math.max(0, source.search(/(?<=^\s*|[^\s*] |\()@[\w$]+\b(?![/-])/m)))
    return broken([{ line, message: 'A mod cannot use decorators.', fix: 'Call the function yourself.' }])
  }
  return new Unit(`\n${code.replace(/^#!.*/, '')}`, `;${map?.mappings ?? ''}`)
}

function isClean({ errors }: TransformResult): boolean {
  return errors.every(({ severity }) => severity !== 'Error')
}

function broken(faults: readonly SyntaxFault[]): Unit {
  return new Unit('', undefined, faults)
}

/** The transformer counts UTF-8 bytes, where the parser counts as JavaScript does. */
function lineOfByte(source: string, byte: number): number {
  return lineStarts(Buffer.from(source).toString('utf8', 0, byte)).length
}
