import { type Context, createContext, Script } from 'node:vm'
import { errorCode } from '../system/errors.ts'

/** Whether all of `text` fits `pattern`, in which `*` stands for anything. It never backtracks. */
export function fitsWildcard(pattern: string, text: string): boolean {
  const [head = '', ...pieces] = pattern.split('*')
  const tail = pieces.pop()
  if (tail === undefined) return text === head
  if (!text.startsWith(head)) return false
  let from = head.length
  for (const piece of pieces) {
    const at = text.indexOf(piece, from)
    if (at === -1) return false
    from = at + piece.length
  }
  return text.length - tail.length >= from && text.endsWith(tail)
}

export const REGEX_LIMIT_MS = 250

/** `regex.test(text)`, or undefined when that would hang the host. */
export function testRegex(regex: RegExp, text: string): boolean | undefined {
  return isSurelyQuick(regex, text) ? regex.test(text) : withinLimit(() => regex.test(text))
}

/** Arming the limit costs far more than an ordinary matcher, whose few branches bound its work. */
function isSurelyQuick({ source }: RegExp, text: string): boolean {
  const branchings = source.match(/[(*+?{]/g)?.length ?? 0
  return text.length <= 100 && branchings <= 3 && !/\)[*+{]/.test(source)
}

let stage: { readonly context: Context; readonly script: Script } | undefined

/**
 * Runs regular expressions that someone else wrote. Only a vm timeout can interrupt one. `work` must make no
 * promise: interrupting a microtask crashes a host that uses AsyncLocalStorage.
 */
export function withinLimit<Result>(work: () => Result): Result | undefined {
  stage ??= { context: createContext(), script: new Script('work()') }
  stage.context.work = work
  try {
    return stage.script.runInContext(stage.context, { timeout: REGEX_LIMIT_MS })
  } catch (error) {
    if (errorCode(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT' || error instanceof RangeError) return undefined
    throw error
  } finally {
    stage.context.work = undefined
  }
}
