import type { Fields } from '../../events/data.ts'

/** What one prop may hold. */
export interface Rule {
  test(value: unknown): boolean
  /** Completes "must be". */
  readonly wanted: string
  readonly isRequired?: true
}

export type Rules = Readonly<Record<string, Rule>>

// Tabs and line ends aside, a control character could start an escape sequence in a terminal.
const CONTROL = /[^\P{Cc}\t\n\r]/u

export function isPlainText(value: unknown): value is string {
  return typeof value === 'string' && !CONTROL.test(value)
}

export const string: Rule = { test: value => typeof value === 'string', wanted: 'a string' }
export const text: Rule = { test: isPlainText, wanted: 'a string without control characters' }
export const flag: Rule = { test: value => typeof value === 'boolean', wanted: 'true or false' }
export const number: Rule = { test: value => typeof value === 'number', wanted: 'a number' }

export function required(rule: Rule): Rule {
  return { ...rule, isRequired: true }
}

export function oneOf(...choices: readonly unknown[]): Rule {
  return {
    test: value => choices.includes(value),
    wanted: choices.map(one => JSON.stringify(one)).join(' or '),
  }
}

export function matching(pattern: RegExp, wanted: string): Rule {
  return { test: value => typeof value === 'string' && pattern.test(value), wanted }
}

export function between(least: number, most: number): Rule {
  return {
    test: value => typeof value === 'number' && value >= least && value <= most,
    wanted: `a number from ${least} to ${most}`,
  }
}

export function whole(least: number, most: number): Rule {
  const { test } = between(least, most)
  return {
    test: value => Number.isInteger(value) && test(value),
    wanted: `a whole number from ${least} to ${most}`,
  }
}

export function either(first: Rule, second: Rule): Rule {
  return {
    test: value => first.test(value) || second.test(value),
    wanted: `${first.wanted}, or ${second.wanted}`,
  }
}

/** One rule for several props. */
export function each(names: string, rule: Rule): Rules {
  return Object.fromEntries(names.split(' ').map(name => [name, rule]))
}

/** The first way in which `props` break `rules`, as a clause. */
export function propsFlaw(props: Fields, rules: Rules): string | undefined {
  for (const name in props) {
    const rule = Object.hasOwn(rules, name) ? rules[name] : undefined
    if (!rule) return `takes no \`${name}\``
    if (!rule.test(props[name])) return `needs \`${name}\` to be ${rule.wanted}`
  }
  for (const name in rules) {
    if (rules[name]?.isRequired && !(name in props)) return `needs \`${name}\`, ${rules[name].wanted}`
  }
  return undefined
}
