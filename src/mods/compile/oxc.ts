import { spawnSync } from 'node:child_process'
import { createRequire } from 'node:module'
import type { EcmaScriptModule, OxcError, ParserOptions } from 'oxc-parser'
import type { HelperMode, TransformOptions, TransformResult } from 'oxc-transform'

export type Language = 'js' | 'jsx' | 'ts' | 'tsx'

export interface Parsed {
  readonly record: EcmaScriptModule
  readonly errors: readonly OxcError[]
  /** `{ node }`, where `node` is the program. */
  readonly treeJson: string
}

/** The variable through which lowered syntax calls its helpers. */
export const HELPERS = 'babelHelpers'

// The parser's main entry also loads a visitor and its tables, and `require` is quicker than `import`.
const PARSER = 'oxc-parser/src-js/bindings'
const TRANSFORMER = 'oxc-transform'

const require = createRequire(import.meta.url)
const parser: {
  parseSync(
    name: string,
    text: string,
    options: ParserOptions,
  ): { module: EcmaScriptModule; errors: OxcError[]; program: string }
} = require(PARSER)
const transformer: typeof import('oxc-transform') = require(TRANSFORMER)

const TRANSFORM: TransformOptions = {
  sourceType: 'module',
  sourcemap: true,
  target: 'es2024',
  jsx: { runtime: 'classic', pragma: 'h', pragmaFrag: 'Fragment', pure: false },
  // Claude Code reads an enum's member as the literal that it stands for.
  typescript: { optimizeEnums: true, optimizeConstEnums: true },
  // Lowered only so that the helper which they ask for gives them away.
  decorator: { legacy: true },
  helpers: { mode: 'External' as HelperMode },
}

/** Takes the tree even for a caller that drops it, since only that frees its native memory. */
export function parse(text: string, lang: Language, sourceType: 'module' | 'commonjs' = 'module'): Parsed {
  const { module, errors, program } = parser.parseSync(`unit.${lang}`, text, {
    sourceType,
    preserveParens: false,
  })
  return { record: module, errors, treeJson: program }
}

export function transform(source: string, lang: Language): TransformResult {
  return transformer.transformSync(`unit.${lang}`, source, TRANSFORM)
}

/** Whether compiling `source` ends the process that does it. Finds out in another one. */
export function crashesCompiler(source: string, lang: Language): boolean {
  const script = `
    const [parser, transformer, name, options] = process.argv.slice(1)
    const { code } = require(transformer).transformSync(name, require('fs').readFileSync(0, 'utf8'), JSON.parse(options))
    require(parser).parseSync('unit.js', code)`
  const given = [
    require.resolve(PARSER),
    require.resolve(TRANSFORMER),
    `unit.${lang}`,
    JSON.stringify(TRANSFORM),
  ]
  return spawnSync(process.execPath, ['-e', script, ...given], { input: source, env: {} }).status !== 0
}
