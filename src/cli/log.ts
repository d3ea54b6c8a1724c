import { messageOf } from '../events/data.ts'
import type { AuditLine, DecisionLine } from '../hosts/audit/format.ts'
import { LogReader, type Reading, readFiles } from '../hosts/audit/read.ts'
import { auditFolder } from '../hosts/audit/segments.ts'
import { summarize } from '../hosts/audit/summary.ts'
import { formatDecision, formatJson, formatSummary } from './log/print.ts'
import { place, plural } from './terminal/layout.ts'
import { painter } from './terminal/paint.ts'
import { plainLine } from './terminal/plain.ts'

export interface LogFlags {
  readonly last?: string
  readonly host?: string
  readonly refused?: boolean
  readonly follow?: boolean
  readonly summary?: boolean
  readonly json?: boolean
  readonly dataDir?: string
}

const SKIPS_SHOWN = 5

/** `hookchain log`. Resolves to the exit code: 1 if nothing could be read, and otherwise 0. */
export async function log(files: readonly string[], flags: LogFlags): Promise<number> {
  // A reader such as `head` may leave early.
  process.stdout.on('error', () => process.exit(0))
  try {
    return await show(files, flags)
  } catch (error) {
    warn(messageOf(error))
    return 1
  }
}

async function show(files: readonly string[], flags: LogFlags): Promise<number> {
  const count = countOf(flags)
  if (flags.follow && files.length > 0)
    throw new Error('--follow reads a data folder. Name it with --data-dir.')
  const folder = auditFolder(flags.dataDir)
  const reader = new LogReader(folder)
  const reading = files.length > 0 ? await readFiles(files) : await reader.next(!flags.follow)
  const lines = select(reading, flags)
  const all = decisionsIn(lines)
  const decisions = all.slice(Math.max(0, all.length - count))

  if (all.length === 0 && !flags.follow) warn(`No such decision is in ${files.join(', ') || folder}.`)
  if (flags.summary) printSummary(lines, decisions, flags)
  else printDecisions(decisions, flags)
  if (flags.follow) {
    for await (const more of reader.follow()) printDecisions(decisionsIn(select(more, flags)), flags)
  }
  return reading.lines.length === 0 && reading.skipped.length > 0 ? 1 : 0
}

function countOf({ summary, last = summary ? 'all' : '20' }: LogFlags): number {
  if (last === 'all') return Number.POSITIVE_INFINITY
  if (/^\d+$/.test(last)) return Number(last)
  throw new Error(`--last takes a whole number or "all", not "${last}".`)
}

/** The lines that the flags ask for. It says which could not be read. */
function select({ lines, skipped }: Reading, { host, refused }: LogFlags): AuditLine[] {
  for (const each of skipped.slice(0, SKIPS_SHOWN)) warn(`${place(each)}: Skipped this line: ${each.why}.`)
  if (skipped.length > SKIPS_SHOWN) warn(`Skipped ${plural(skipped.length - SKIPS_SHOWN, 'more line')}.`)
  return lines.filter(
    line =>
      (!host || line.host === host) &&
      (!refused || (line.type === 'decision' && line.decision === 'refused')),
  )
}

function decisionsIn(lines: readonly AuditLine[]): DecisionLine[] {
  return lines.filter(line => line.type === 'decision')
}

function printDecisions(decisions: readonly DecisionLine[], { json }: LogFlags): void {
  const paint = painter(process.stdout)
  for (const each of decisions)
    process.stdout.write(`${json ? formatJson(each) : formatDecision(each, paint)}\n`)
}

function printSummary(
  lines: readonly AuditLine[],
  decisions: readonly DecisionLine[],
  { json }: LogFlags,
): void {
  const hooks = summarize(
    lines.flatMap(line => (line.type === 'hooks' ? line.hooks : [])),
    decisions,
  )
  if (json) process.stdout.write(`${formatJson({ decisions: decisions.length, hooks })}\n`)
  else if (decisions.length > 0)
    process.stdout.write(`${formatSummary(hooks, decisions, painter(process.stdout))}\n`)
}

function warn(message: string): void {
  process.stderr.write(`hookchain: ${plainLine(message)}\n`)
}
