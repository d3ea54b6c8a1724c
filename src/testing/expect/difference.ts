import { diffArrays } from 'diff/lib/diff/array.js'
import { isObject } from './equals.ts'
import { inspect } from './inspect.ts'

const CONTEXT_LINES = 4
const MAX_CHANGED_LINES = 1000

/** Two values side by side, or their differing lines when either takes several. */
export function difference(received: unknown, expected: unknown): string {
  const lines = linesToCompare(received, expected)
  const changes = lines && diffArrays(lines.expected, lines.received, { maxEditLength: MAX_CHANGED_LINES })
  if (!changes?.some(({ added, removed }) => added || removed)) return sideBySide(received, expected)
  const body = changes.flatMap(({ value, added, removed }) =>
    added || removed
      ? value.map(line => `${added ? '+' : '-'} ${line}`)
      : abridge(value).map(line => `  ${line}`),
  )
  return ['- Expected', '+ Received', '', ...body].join('\n')
}

function linesToCompare(
  received: unknown,
  expected: unknown,
): Record<'received' | 'expected', string[]> | undefined {
  if (isObject(received) && isObject(expected)) {
    return { received: inspect(received, 0).split('\n'), expected: inspect(expected, 0).split('\n') }
  }
  if (typeof received === 'string' && typeof expected === 'string' && (received + expected).includes('\n')) {
    return { received: received.split('\n'), expected: expected.split('\n') }
  }
  return undefined
}

function sideBySide(received: unknown, expected: unknown): string {
  const [left, right] = [inspect(expected), inspect(received)]
  const hint = left === right ? '\n\nThey print alike and are not the same value.' : ''
  return `Expected: ${left}\nReceived: ${right}${hint}`
}

function abridge(lines: readonly string[]): readonly string[] {
  if (lines.length <= 2 * CONTEXT_LINES + 1) return lines
  return [...lines.slice(0, CONTEXT_LINES), '…', ...lines.slice(-CONTEXT_LINES)]
}

/** `received` without the properties that `expected` does not ask about, so that a diff shows only what matters. */
export function subsetOf(received: unknown, expected: unknown, parents: readonly unknown[] = []): unknown {
  if (!isObject(received) || !isObject(expected) || parents.includes(expected)) return received
  const within = [...parents, expected]
  if (Array.isArray(received)) return received.map((item, index) => subsetOf(item, expected[index], within))
  if (Object.getPrototypeOf(expected) !== Object.prototype) return received
  const shared = Object.keys(expected).filter(key => key in received)
  return Object.fromEntries(shared.map(key => [key, subsetOf(received[key], expected[key], within)]))
}
