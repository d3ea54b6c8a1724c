import { isDeepStrictEqual } from 'node:util'
import { type BaseIssue, type GenericSchema, getDotPath, safeParse } from 'valibot'
import type { Fields } from './data.ts'

const FIRST_ISSUE_ONLY = { abortEarly: true } as const
const LONGEST_QUOTE = 40

/** One sentence on why `value` does not fit `schema`, or undefined when it does. */
export function shapeError(schema: GenericSchema, value: unknown): string | undefined {
  const issue = safeParse(schema, value, FIRST_ISSUE_ONLY).issues?.[0]
  return issue && describeIssue(issue)
}

/** `shapeError` for a rewrite. A hook is not blamed for a field that it passes on as it came. */
export function rewriteError(schema: GenericSchema, rewritten: Fields, original: Fields): string | undefined {
  const issue = safeParse(schema, rewritten).issues?.find(({ path }) => {
    const field = path?.[0].key as string | undefined
    return field === undefined || !isDeepStrictEqual(rewritten[field], original[field])
  })
  return issue && describeIssue(issue)
}

export function describeIssue(issue: BaseIssue<unknown>): string {
  // A check may carry a sentence of its own.
  if (issue.message.endsWith('.') && !issue.message.startsWith('Invalid ')) return issue.message
  const path = getDotPath(issue)
  const subject = path === null ? 'The value' : `The field \`${path}\``
  if (path !== null && issue.input === undefined) return `${subject} is missing.`
  if (issue.expected === null || issue.expected === 'unknown')
    return `${subject} cannot be ${quote(issue.input)}.`
  return `${subject} must be ${inWords(issue.expected)}, but it is ${quote(issue.input)}.`
}

const TYPE_WORDS: Readonly<Record<string, string>> = {
  string: 'a string',
  number: 'a number',
  boolean: 'true or false',
  Object: 'an object',
  Array: 'an array',
}

/** From valibot's notation, such as `(string | null)`. */
function inWords(expected: string): string {
  const choices = expected.replace(/^\(|\)$/g, '').split(' | ')
  return choices.map(choice => TYPE_WORDS[choice] ?? choice).join(' or ')
}

function quote(value: unknown): string {
  if (Array.isArray(value)) return 'an array'
  if (typeof value === 'function') return 'a function'
  if (typeof value === 'object' && value !== null) return 'an object'
  if (typeof value !== 'string') return String(value)
  return value.length > LONGEST_QUOTE ? 'a long string' : JSON.stringify(value)
}
