// Slips in a registration that show only on the day when the guard is needed.
import { quoted } from '../../classic/finding.ts'
import type { NounCall } from '../../mods/compile/scan/scanner.ts'
import { type Findings, found } from '../finding.ts'
import { SOME_TEXT } from '../literal.ts'
import { Hook } from './hook.ts'
import { checkShapes } from './results.ts'
import { checkWaits } from './runtime.ts'

export function* checkSlips(hook: Hook, calls: readonly NounCall[]): Findings {
  const { handler } = hook.registration
  const catcher = handler && new Hook(hook.registration, handler)
  if (catcher) {
    // A handler may return nothing, to let the failure stand.
    const answers = catcher.results.filter(({ type }) => type === 'ObjectExpression')
    yield* checkShapes(catcher, answers)
    yield* checkWaits(catcher, calls)
  }

  const relative = hook.isFlatCall ? [hook.matcher.file_path].flat().find(wantsRelativePath) : undefined
  if (relative) {
    const message = `\`file_path\` is always absolute, so ${quoted(String(relative))} never matches it.`
    yield found('matcher-never-matches', hook.site, message, 'Match its end, as in /\\/\\.env$/.')
  }
}

function wantsRelativePath(wanted: unknown): boolean {
  if (wanted instanceof RegExp) return /^\^(?:\\\.|\w\w)[^|]*$/.test(wanted.source)
  return typeof wanted === 'string' && /^[\w.~][^*:]*$/.test(wanted) && !wanted.includes(SOME_TEXT)
}
