import type { ValueSpan } from 'oxc-parser'
import { REPEATED_PATTERN } from '../../../chain/patterns.ts'
import type { Scan } from '../../program.ts'
import { definitionOf, exportsOf } from '../exports.ts'
import { positionOf, type SourceFile } from '../graph.ts'
import type { Refusals } from '../refusals.ts'
import { clientModulesIn } from './clients.ts'
import { type OwnFunction, topLevelFunction } from './functions.ts'
import { checkHook } from './hook.ts'
import { followOn } from './on.ts'
import { type NounCall, type Registration, Scanner } from './scanner.ts'
import { literalText, valueAt } from './syntax.ts'
import { usesOf } from './uses.ts'

/** A scan with the syntax behind it. Nodes are those of compiled JavaScript; `positionOf` gives their lines. */
export interface Findings {
  readonly scan: Scan
  readonly registrations: readonly Registration[]
  readonly calls: readonly NounCall[]
  /** Each `module` prop of a `Client`, and the file that has it. */
  readonly clients: readonly { readonly file: SourceFile; readonly module: ValueSpan }[]
}

/**
 * Reads what a module does without running it. That is exact only while `on`, `$` and `next.to` are spelled
 * where they are used, so any other spelling is refused, as in Claude Code.
 */
export function scanModule(entry: SourceFile, files: readonly SourceFile[], refusals: Refusals): Findings {
  const scanner = new Scanner(refusals)
  const register = findRegister(entry, refusals)
  if (register) followOn(scanner, register, 0)
  const { registrations, calls, bypasses } = scanner
  for (const { hook, handler, pattern } of registrations) {
    checkHook(scanner, hook, pattern)
    if (handler) checkHook(scanner, handler, pattern)
  }
  refuseRepeats(registrations, refusals)
  const hooks = registrations.map(({ file, call, pattern, matcher }) => {
    const component = literalText(valueAt(matcher, 'component'))
    const compiledLine = file.unit.placeOf(call.start).line
    return { ...positionOf(file, call), pattern, compiledLine, ...(component && { component }) }
  })
  const clients = files.flatMap(file => clientModulesIn(scanner, file).map(module => ({ file, module })))
  return { scan: { hooks, bypasses, uses: usesOf(scanner, files) }, registrations, calls, clients }
}

function findRegister(entry: SourceFile, refusals: Refusals): OwnFunction | undefined {
  const link = exportsOf(entry).get('register')
  if (!link) {
    const aside = exportsOf(entry).has('default') ? ' A default export is not read.' : ''
    refusals.add(
      'scan-register',
      { file: entry.path, line: 1 },
      `The module does not export register.${aside}`,
    )
    return undefined
  }
  const register = 'local' in link ? topLevelFunction(definitionOf(entry, link)) : undefined
  if (!register) {
    const message =
      'register is not a function declaration of this file, nor a const that holds a function literal.'
    refusals.add('scan-register', positionOf(entry, link), message)
  }
  return register
}

/** Two in the source count even where only one can run, as across `if` and `else`. */
function refuseRepeats(registrations: readonly Registration[], refusals: Refusals): void {
  const bare = registrations.filter(({ matcher }) => !matcher)
  for (const { file, call, pattern } of bare) {
    if (bare.find(one => one.pattern === pattern)?.call === call) continue
    refusals.add('invalid-registration', positionOf(file, call), `on('${pattern}'): ${REPEATED_PATTERN}`)
  }
}
