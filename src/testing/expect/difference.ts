import { diffArrays } from 'diff/lib/diff/array.js'
import { type Equality, equals, isObject } from './equals.ts'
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

/** `received` as a diff should show it: without what `equality` ignores, and with each stand-in that accepted its value. */
export function focus(
  received: unknown,
  expected: unknown,
  equality: Equality,
  parents: readonly unknown[] = [],
): unknown {
  if (equals(received, expected, equality)) return expected
  if (!isObject(received) || !isObject(expected) || parents.includes(received)) return received
  const focusOn = (key: string | number): unknown =>
    focus(received[key], expected[key], equality, [...parents, received])
  if (Array.isArray(received)) return received.map((_, index) => focusOn(index))
  if (!isPlain(expected) || !(isPlain(received) || equality === 'subset')) return received
  const keys =
    equality === 'subset'
      ? Object.keys(expected).filter(key => key in received)
      : Object.keys(received).filter(
          key => equality === 'strict' || received[key] !== undefined || key in expected,
        )
  return Object.fromEntries(keys.map(key => [key, focusOn(key)]))
}

function isPlain(value: object): boolean {
  return Object.getPrototypeOf(value) === Object.prototype
}
