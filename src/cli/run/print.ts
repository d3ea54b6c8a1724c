import { jsonOf } from '../../events/data.ts'
import { describeProblem, type Problem } from '../../events/problem.ts'
import type { DispatchRecord } from '../../events/record.ts'
import { verdictOf } from '../../events/verdict.ts'
import type { Notice } from '../../session/host.ts'
import { brief, formatFields } from '../record/brief.ts'
import { formatRecord } from '../record/format.ts'
import { indent } from '../terminal/layout.ts'
import { type Paint, painter } from '../terminal/paint.ts'
import { plain, plainLine } from '../terminal/plain.ts'
import { formatProblem } from '../terminal/problem.ts'

/** All that one run has to tell. */
export interface Story {
  readonly event: string
  /** Some flag named hooks to load. */
  readonly hasSources?: boolean
  readonly outcome?: unknown
  /** Why the event could not run, or rejected. */
  readonly error?: string | undefined
  readonly record?: DispatchRecord | undefined
  /** The `$` calls that hooks made on the way. */
  readonly calls?: readonly DispatchRecord[]
  /** What background handlers left for the model. */
  readonly background?: readonly string[]
  readonly notices: readonly Notice[]
  readonly problems: readonly Problem[]
}

const MOST_CALLS = 12

export function printJson({ event, outcome = null, record, problems, error }: Story): void {
  const rest = { steps: record?.steps ?? [], problems: distinct(problems), error }
  // A mod can return a cycle, which JSON cannot hold.
  const text = jsonOf({ event, outcome, ...rest })
  const steps = rest.steps.map(step => ({ ...step, changes: [] }))
  console.log(text ?? jsonOf({ event, outcome: brief(outcome), ...rest, steps }))
  if (error !== undefined) console.error(`hookchain: ${plain(error)}`)
}

export function printStory(story: Story): void {
  const { record, error, problems } = story
  const stream = record ? process.stdout : process.stderr
  const paint = painter(stream)
  const sections = [
    record
      ? formatRecord(record, paint)
      : `${paint(['bold', 'red'], '✗ Could not run:')} ${plain(error ?? '')}`,
    ...extras(story, paint),
    ...distinct(problems).map(problem => formatProblem(problem, paint)),
  ]
  stream.write(`${sections.join('\n\n')}\n`)
}

function extras({ record, hasSources, calls = [], notices, background = [] }: Story, paint: Paint): string[] {
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? [`${paint('bold', title)}\n${indent(lines.join('\n'))}`] : []
  const hints = [
    record && !hasSources && 'Load hooks with --plugin DIR, --settings FILE or --discover.',
    hasSources &&
      record?.event === 'classic.PreToolUse' &&
      record.steps.length === 0 &&
      'Mods on tool.call do not hear PreToolUse. To run both kinds, fire tool.call.',
    record?.steps.some(({ outcome }) => outcome === 'background') &&
      'Background hooks end with this command, unless you give --wait.',
  ]
  const more = calls.length > MOST_CALLS ? [`and ${calls.length - MOST_CALLS} more`] : []
  return [
    ...section('Raised by mods', [
      ...calls.slice(0, MOST_CALLS).map(call => formatCall(call, paint)),
      ...more,
    ]),
    ...section(
      'Shown to the person',
      notices.map(notice => formatNotice(notice, paint)),
    ),
    ...section('Left for the model in the background', background.map(plain)),
    ...hints.flatMap(hint => (hint ? paint('dim', hint) : [])),
  ]
}

function formatCall(call: DispatchRecord, paint: Paint): string {
  const { isRefusal, reason } = verdictOf(call)
  const trouble = isRefusal || call.error !== undefined ? `  ${paint('red', `✗ ${plainLine(reason)}`)}` : ''
  return `${plainLine(`${call.origin.plugin}  ${call.event}`)} ${paint('dim', formatFields(call.input))}${trouble}`
}

function formatNotice({ plugin, kind, text = '' }: Notice, paint: Paint): string {
  return `${paint('dim', `${plainLine(plugin)} ${kind}:`.trim())} ${plain(text)}`
}

function distinct(problems: readonly Problem[]): Problem[] {
  return [...new Map(problems.map(problem => [describeProblem(problem), problem])).values()]
}
