import { extname } from 'node:path'
import type { Span } from 'oxc-parser'
import { LIMITS } from '../../events/limits.ts'
import { TextCache } from './cache.ts'
import { lineStarts, placeIn } from './lines.ts'
import { suspiciousNesting } from './nesting.ts'
import { crashesCompiler, type Language, parse, transform } from './oxc.ts'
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
  const { code, map, errors, helpersUsed } = transform(source, lang)
  const fatal = errors.filter(({ severity }) => severity === 'Error')
  if (fatal.length) {
    const eased = withoutOptionalMarks(source, lang)
    if (eased !== source) return toUnit(eased, lang)
    return broken(fatal.map(error => faultOf(error, byte => lineOfByte(source, byte))))
  }
  if ('decorate' in helpersUsed) {
    const { line } = placeIn(source, Math.max(0, source.search(/(?<=^\s*|[^\s*] |\()@[\w$]+\b(?![/-])/m)))
    return broken([{ line, message: 'A mod cannot use decorators.', fix: 'Call the function yourself.' }])
  }
  return new Unit(`\n${code.replace(/^#!.*/, '')}`, `;${map?.mappings ?? ''}`)
}

function broken(faults: readonly SyntaxFault[]): Unit {
  return new Unit('', undefined, faults)
}

/** `(a?: A, b: B)` and `(a?: A = x)` are type errors, which stop the transformer and do not stop Claude Code. */
function withoutOptionalMarks(source: string, lang: Language): string {
  let eased = source
  const { treeJson } = parse(source, lang)
  JSON.parse(
    treeJson,
    (_, node: (Span & { type?: string; optional?: boolean; typeAnnotation?: Span }) | null) => {
      if (node?.optional === true && /^Identifier$|Pattern$/.test(node.type ?? '')) {
        const mark = source.lastIndexOf('?', (node.typeAnnotation?.start ?? node.end) - 1)
        if (mark > node.start) eased = `${eased.slice(0, mark)} ${eased.slice(mark + 1)}`
      }
      return node
    },
  )
  return eased
}

/** The transformer counts UTF-8 bytes, where the parser counts as JavaScript does. */
function lineOfByte(source: string, byte: number): number {
  return lineStarts(Buffer.from(source).toString('utf8', 0, byte)).length
}
