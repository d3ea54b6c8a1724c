import { type ClassicRow, COMMON_INPUT, defaultTimeout } from '../../src/events/classic/row.ts'
import { CLASSIC_EVENTS } from '../../src/events/classic/table.ts'
import { code, codes, GENERATED, page, table } from './markdown.ts'

const INTRODUCTION = `One block of facts for each event. [Classic hooks](classic.md) explains handlers, and a mod hears the same event as \`classic.<Name>\`.

- Every event's stdin also has ${codes(Object.keys(COMMON_INPUT).map(field => fieldName(field, COMMON_INPUT)))}. A \`?\` marks a field that may be absent.
- A block is exit 2, or \`"decision": "block"\` in the JSON.
- An event that the host raises fires only when the host calls \`session.dispatch\` with it.`

const TEXT_USES = {
  context: 'Context for the model',
  instructions: "Joins the summary's instructions",
  path: "The last line is the worktree's path",
}

const FAILURES = {
  never: 'Never blocks, even when the handler fails closed',
  timeouts: 'A timeout always blocks',
  always: 'Always blocks',
}

export function classicEventsPage(): string {
  const rows = Object.entries<ClassicRow>(CLASSIC_EVENTS)
  const index = rows.map(([name]) => `[${name}](#${name.toLowerCase()})`).join(', ')
  const sections = rows.flatMap(([name, row]) => [
    `## ${name}`,
    row.summary,
    table(['Fact', name], factsOf(row)),
  ])
  return page('# Classic events', GENERATED, INTRODUCTION, index, ...sections)
}

function factsOf(row: ClassicRow): string[][] {
  const { entries } = row.stdin
  const example = row.example('')
  const own = Object.keys(entries).filter(field => field in example || !(field in COMMON_INPUT))
  const facts = {
    Stdin: codes(own.map(field => fieldName(field, entries))),
    Matcher: describeMatcher(row),
    'A block': row.block ?? 'Does nothing',
    'A failure': row.failuresBlock && FAILURES[row.failuresBlock],
    '`hookSpecificOutput`': codes(row.outputs),
    'Plain stdout': row.text && TEXT_USES[row.text],
    'Types and timeouts': row.types.map(type => `${code(type)} ${defaultTimeout(row, type)} s`).join(', '),
    'Also has': row.testsRules ? '`if` rules' : row.hasEnvFile && '`CLAUDE_ENV_FILE`',
    'Raised by': row.servedBy === 'host' ? 'The host' : 'hookchain',
  }
  return Object.entries(facts).flatMap(([name, value]) => (value ? [[name, value]] : []))
}

function fieldName(field: string, entries: ClassicRow['stdin']['entries']): string {
  return ['optional', 'nullish'].includes(entries[field]?.type ?? '') ? `${field}?` : field
}

function describeMatcher({ matcher }: ClassicRow): string {
  if (!matcher) return 'Ignored'
  const subject = matcher.as ? `The ${matcher.as} in ${code(matcher.field)}` : code(matcher.field)
  return matcher.values ? `${subject}: ${codes(matcher.values)}` : subject
}
