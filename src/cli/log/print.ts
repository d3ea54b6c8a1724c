import { hasFailed } from '../../hosts/audit/decision.ts'
import type { DecisionLine } from '../../hosts/audit/format.ts'
import type { HookSummary } from '../../hosts/audit/summary.ts'
import { formatFields, formatMs, shorten } from '../record/brief.ts'
import { indent, place, plural } from '../terminal/layout.ts'
import type { Paint, Style } from '../terminal/paint.ts'
import { plainLine } from '../terminal/plain.ts'

const STYLES = new Map<string, Style>([
  ['refused', 'red'],
  ['failed', 'red'],
  ['passed', 'dim'],
])

/** A classic hook's reason may start with its whole command, which its step leaves out. */
const COMMAND_LABEL = /^\[.*\]: /s

/** The decision on one line, then each hook that had a say in it or failed. */
export function formatDecision(
  { time, host, event, decision, reason, input, inputAfter, steps }: DecisionLine,
  paint: Paint,
): string {
  const verdict = paint(STYLES.get(decision) ?? 'yellow', plainLine(decision))
  const head = [
    paint('dim', plainLine(time)),
    plainLine(host),
    verdict,
    plainLine(event),
    formatFields(input),
  ]
  const told = steps.filter(
    step => hasFailed(step) || ['refused', 'changed', 'answered'].includes(step.outcome),
  )
  const details = [
    ...(reason && !told.some(({ why }) => why.includes(reason.replace(COMMAND_LABEL, '')))
      ? [brief(reason)]
      : []),
    ...told.map(
      step =>
        `${plainLine(`${step.plugin} ${step.outcome}`)}: ${brief(step.why)} ${paint('dim', place(step))}`,
    ),
    ...(inputAfter === undefined ? [] : [`now ${formatFields(inputAfter)}`]),
  ]
  return [head.join('  '), ...details.map(line => indent(line))].join('\n')
}

export function formatSummary(
  rows: readonly HookSummary[],
  decisions: readonly DecisionLine[],
  paint: Paint,
): string {
  const refused = decisions.filter(({ decision }) => decision === 'refused').length
  const title = `${plural(decisions.length, 'decision')} since ${plainLine(decisions[0]?.time ?? '')}, ${refused} refused.`
  const busy = rows.filter(({ fired }) => fired > 0)
  const idle = rows.filter(({ fired }) => fired === 0)
  const table = [
    paint('bold', columns(['fired', 'refused', 'changed', 'failed', 'mean'], 'hook')),
    ...busy.map(row =>
      columns([row.fired, row.refused, row.changed, row.failed, formatMs(row.ms / row.fired)], nameOf(row)),
    ),
  ]
  const never = [
    paint('yellow', 'Never fired:'),
    ...idle.map(row =>
      indent(`${nameOf(row)}${row.lastMiss ? `\n  last time: ${brief(row.lastMiss)}` : ''}`),
    ),
  ]
  const parts = [title, busy.length > 0 && table.join('\n'), idle.length > 0 && never.join('\n')]
  return parts.filter(Boolean).join('\n\n')
}

/** JSON leaves some of what a terminal obeys unescaped. The escapes that replace it mean the same. */
export function formatJson(value: unknown): string {
  return plainLine(JSON.stringify(value))
}

function columns(cells: readonly (string | number)[], last: string): string {
  return `${cells.map(cell => String(cell).padStart(8)).join('')}  ${last}`
}

function nameOf(row: HookSummary): string {
  return `${plainLine(`${row.plugin}  ${row.event}`)}  ${place(row)}`
}

function brief(text: string): string {
  return plainLine(shorten(text, 300))
}
