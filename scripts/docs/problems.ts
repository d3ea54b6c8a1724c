import { PROBLEMS } from '../../src/events/problem.ts'
import { code, GENERATED, page, table } from './markdown.ts'

const INTRODUCTION = `Every problem that hookchain reports has one of these codes, along with a plugin, a file, a line, a message and a fix.
A report often gives a more exact fix than the one here.`

const HEADINGS = { error: 'Errors', warning: 'Warnings', note: 'Notes' }

/** Problems are worded for a terminal, where `<name>` and `*` are plain text. */
function literal(text: string): string {
  return text.replace(/`[^`]*`|[<*$]/g, found => (found.length > 1 ? found : `\\${found}`))
}

export function problemsPage(): string {
  const problems = Object.entries(PROBLEMS).sort(([a], [b]) => (a < b ? -1 : 1))
  const sections = Object.entries(HEADINGS).flatMap(([severity, heading]) => {
    const rows = problems
      .filter(([, kind]) => kind.severity === severity)
      .map(([name, { summary, fix }]) => [code(name), literal(summary), literal(fix)])
    return [`## ${heading}`, table(['Code', 'Meaning', 'Fix'], rows)]
  })
  return page('# Problem codes', GENERATED, INTRODUCTION, ...sections)
}
