import { type Fields, isFields } from '../../events/data.ts'
import type { DispatchRecord } from '../../events/record.ts'
import { verdictOf } from '../../events/verdict.ts'
import { stringsIn } from '../../session/text.ts'
import { indent } from '../terminal/layout.ts'
import type { Paint } from '../terminal/paint.ts'
import { plain, plainLine } from '../terminal/plain.ts'
import { brief, formatFields, formatMs, shorten } from './brief.ts'
import { formatSteps } from './tree.ts'

export const TONES = { good: ['✓', 'green'], bad: ['✗', 'red'], unsure: ['!', 'yellow'] } as const

/** What the verdict and the tree already tell of a classic outcome. */
const TOLD = [
  'ran',
  'errors',
  'blocked',
  'decision',
  'reason',
  'continue',
  'stopReason',
  'systemMessages',
  'context',
]

/** A dispatch for people: the verdict, what went in and came out, then every hook. */
export function formatRecord(record: DispatchRecord, paint: Paint): string {
  const { title, tone, reason, isRefusal } = verdictOf(record)
  const [mark, colour] = TONES[tone]
  const because = indent(plain(shorten(withoutCommand(reason, record), 2000))).trim()
  const verdict = `${paint(['bold', colour], `${mark} ${title}${because && ':'}`)} ${because}`.trimEnd()

  const event = plainLine(record.event.replace(/^classic\./, ''))
  const rows: Row[] = [
    ['event', `${event} ${formatFields(record.input)}`.trimEnd()],
    ...outcomeRows(record, isRefusal),
    ['took', formatMs(record.ms)],
  ]
  const width = Math.max(...rows.map(([label]) => label.length))
  const table = rows.map(([label, text]) => `  ${paint('dim', label.padEnd(width))}  ${text}`)
  return [[verdict, ...table].join('\n'), formatSteps(record.steps, paint)].filter(Boolean).join('\n\n')
}

/** The model is told which command refused, which may fill a screen. The tree gives its place instead. */
function withoutCommand(reason: string, { steps }: DispatchRecord): string {
  const isHandlers = steps.some(({ kind, outcome }) => kind === 'classic' && outcome === 'refused')
  return isHandlers ? reason.replace(/^\[.*?\]: /s, '') : reason
}

type Row = readonly [label: string, text: string]

function outcomeRows({ event, outcome, error }: DispatchRecord, isRefusal: boolean): Row[] {
  if (error !== undefined) return []
  if (!isFields(outcome)) return [['result', brief(outcome)]]
  const context = stringsIn(outcome.context).map((text): Row => ['context', brief(text, 200)])
  if (event.startsWith('classic.')) return [...classicRows(outcome), ...context]
  if (isRefusal) return context
  if (event !== 'tool.call') return [['result', brief(outcome, 200)]]
  return [[outcome.isError ? 'error' : 'result', brief(outcome.result, 200)], ...context]
}

function classicRows(outcome: Fields): Row[] {
  return Object.entries(outcome)
    .filter(([key, value]) => !TOLD.includes(key) && value !== null && value !== undefined)
    .map(([key, value]) => [key, brief(value, 200)])
}
