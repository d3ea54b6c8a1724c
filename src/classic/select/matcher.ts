import { basename } from 'node:path'
import type { MatcherSubject } from '../../events/classic/row.ts'
import { quoted } from '../finding.ts'
import { testRegex } from '../patterns.ts'
import { HIT, type Match, miss, toolNames, tooSlow, trap } from './match.ts'

const NAME_LIST = /^[\w ,|-]+$/
const STRICT_NAME_LIST = /^[\w|]+$/

export function isMatchAll(matcher: string | undefined): matcher is undefined | '' | '*' {
  return !matcher || matcher === '*'
}

/** Tests a group's matcher against `value`, the field of stdin that `subject` names. */
export function testMatcher(
  matcher: string | undefined,
  subject: MatcherSubject | undefined,
  value: string,
): Match {
  if (!subject || isMatchAll(matcher)) return HIT
  const names = namesOf(subject, value)
  const isList = (subject.isStrict ? STRICT_NAME_LIST : NAME_LIST).test(matcher)
  return isList ? testList(matcher, names) : testPattern(matcher, names)
}

/** Every spelling of the value that a matcher may use, the usual one first. */
function namesOf({ field, as }: MatcherSubject, value: string): string[] {
  if (as === 'base name') return [basename(value)]
  if (as === 'model name')
    return [value.replace(/^.*anthropic[./]|(?:[-@]\d{8}.*|-v\d+:\d+|\[1m\])$/g, ''), value]
  return field === 'tool_name' ? toolNames(value) : [value]
}

function testList(matcher: string, names: readonly string[]): Match {
  const listed = matcher.split(/[|,]/).map(each => each.trim())
  if (listed.some(each => each && names.includes(each))) return HIT
  const [name = ''] = names
  const why = `matcher ${quoted(matcher)} does not ${listed.length > 1 ? 'list' : 'equal'} ${quoted(name)}`
  for (const each of listed.filter(Boolean)) {
    if (each.toLowerCase() === name.toLowerCase()) {
      return trap({
        code: 'matcher-wrong-case',
        why,
        fix: `Write ${quoted(name)}: names are case-sensitive.`,
      })
    }
    if (each.split(' ').includes(name)) {
      return trap({ code: 'matcher-space-separated', why: `${why}, since a space does not separate names` })
    }
    if (each.startsWith('mcp__') && name.startsWith(each.endsWith('__') ? each : `${each}__`)) {
      const fix = `Write ${quoted(`${each.replace(/__$/, '')}__.*`)} to select every tool of that server.`
      return trap({ code: 'matcher-server-prefix', why: `${why}, since a plain name is not a prefix`, fix })
    }
  }
  return miss(why)
}

function testPattern(matcher: string, names: readonly string[]): Match {
  const [name = ''] = names
  const regex = compile(matcher)
  const results = regex ? names.map(each => testRegex(regex, each)) : []
  if (results.includes(true)) return HIT
  if (results.includes(undefined)) return tooSlow(`matcher ${quoted(matcher)}`)
  if (matcher.startsWith(`${name}(`) && /^\w+\([^|]*[ *:/][^|]*\)$/.test(matcher)) {
    const why = `matcher ${quoted(matcher)} is a permission rule, but a matcher sees only the name ${quoted(name)}`
    const fix = `Set "matcher" to ${quoted(name)}, and put the rule in the handler's "if".`
    return trap({ code: 'matcher-is-rule', why, fix })
  }
  if (regex) return miss(`matcher ${quoted(matcher)}, a regular expression, is not found in ${quoted(name)}`)
  const why = `matcher ${quoted(matcher)} is not a valid regular expression, so it selects nothing`
  return trap({ code: 'matcher-invalid', why })
}

function compile(source: string): RegExp | undefined {
  try {
    return new RegExp(source)
  } catch {
    return undefined
  }
}
