import { inspect } from './inspect.ts'
import { MATCHERS, type Verdict } from './matchers.ts'

type MatcherName = keyof typeof MATCHERS
type ArgumentsOf<Name extends MatcherName> = (typeof MATCHERS)[Name] extends (
  received: unknown,
  ...args: infer Args
) => Verdict
  ? Args
  : never

export type Matchers<Result> = { readonly [Name in MatcherName]: (...args: ArgumentsOf<Name>) => Result }
export type Negatable<Result> = Matchers<Result> & { readonly not: Matchers<Result> }
export type Expectation = Negatable<void> & Readonly<Record<Settling, Negatable<Promise<void>>>>

type Settling = 'resolves' | 'rejects'

/** One use of a matcher, as the test wrote it. */
interface Check {
  readonly name: MatcherName
  readonly args: readonly unknown[]
  readonly negated: boolean
  readonly settling?: Settling
}

export class AssertionError extends Error {
  override readonly name = 'AssertionError'
}

function matchersFor<Result>(run: (check: Check) => Result): Negatable<Result> {
  const table = (negated: boolean): Matchers<Result> => {
    const matchers: Partial<Record<MatcherName, (...args: unknown[]) => Result>> = {}
    for (const name of Object.keys(MATCHERS) as MatcherName[]) {
      matchers[name] = (...args) => run({ name, args, negated })
    }
    return matchers as Matchers<Result>
  }
  return withLazy(table(false), 'not', () => table(true))
}

function withLazy<T, Key extends string, Value>(
  target: T,
  key: Key,
  get: () => Value,
): T & Record<Key, Value> {
  return Object.defineProperty(target, key, { get }) as T & Record<Key, Value>
}

/** Why the check fails, or undefined when it holds. */
function objection(received: unknown, { name, args, negated }: Check): string | undefined {
  const { passes, explain } = Reflect.apply(MATCHERS[name], undefined, [received, ...args]) as Verdict
  return passes === !negated ? undefined : explain(negated && passes !== undefined)
}

async function settledObjection(promise: unknown, check: Check): Promise<string | undefined> {
  const [outcome] = await Promise.allSettled([promise])
  if (outcome.status === 'fulfilled') {
    if (check.settling === 'resolves') return objection(outcome.value, check)
    return `Expected the promise to reject. It resolved to ${inspect(outcome.value)}`
  }
  const { reason } = outcome
  if (check.settling === 'resolves')
    return `Expected the promise to resolve. It rejected with ${inspect(reason)}`
  const rethrow = (): never => {
    throw reason
  }
  return objection(check.name === 'toThrow' ? rethrow : reason, check)
}

export function expectation(received: unknown, message?: string): Expectation {
  function failure({ name, negated, settling }: Check, reason: string): AssertionError {
    const call = ['expect(received)', settling, negated && 'not', `${name}()`].filter(Boolean).join('.')
    return new AssertionError([message, call, reason].filter(Boolean).join('\n\n'))
  }

  function settled(settling: Settling): Negatable<Promise<void>> {
    return matchersFor(async written => {
      const check = { ...written, settling }
      // Taken before the wait, while the test's own line is still on the stack.
      const { stack = '' } = new Error()
      const reason = await settledObjection(received, check)
      if (reason === undefined) return
      const error = failure(check, reason)
      error.stack = stack.replace('Error', () => `${error}`)
      throw error
    })
  }

  const direct = matchersFor(check => {
    const reason = objection(received, check)
    if (reason !== undefined) throw failure(check, reason)
  })
  return withLazy(
    withLazy(direct, 'resolves', () => settled('resolves')),
    'rejects',
    () => settled('rejects'),
  )
}
