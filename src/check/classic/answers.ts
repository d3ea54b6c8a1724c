// The JSON that a script spells out, put to the same checks as at run time.
import type { Finding as RunFinding } from '../../classic/finding.ts'
import { blockIgnored } from '../../classic/read/json.ts'
import { checkOutput } from '../../classic/read/output.ts'
import { setsOutputField } from '../../classic/read/stdout.ts'
import { unreadKeys } from '../../classic/read/traps.ts'
import type { Handler } from '../../config/types.ts'
import { OUTPUT_FIELDS } from '../../events/classic/results.ts'
import type { ClassicEvent } from '../../events/classic/table.ts'
import { type Fields, isFields } from '../../events/data.ts'
import { nearMiss } from '../../events/near-miss.ts'
import { type Findings, found } from '../finding.ts'
import { isOpen, MORE_KEYS, SOME_TEXT, UNKNOWN } from '../literal.ts'
import type { Answer } from '../scripts/script.ts'
import { argumentsOf } from '../tools.ts'
import { rowOf, type Subject, specificOf, toolsOf, verdictOf } from './subject.ts'

const OTHER_AGENTS = /cursor|copilot|gemini|codex|opencode/i
const MEANT_TO_DECIDE =
  /^(?:block|blocked|deny|denied|allow|allowed|approve|approved|permission|behavior|preventContinuation|ok)$/
const FIELD_NAMES = [...Object.keys(OUTPUT_FIELDS), 'hookSpecificOutput', 'systemMessage', 'stopReason']

export function* checkAnswers({ script, handler, sharers, fate, company }: Subject): Findings {
  if (fate === 'handled') return
  const { answers, banners, source } = script
  const isFine = (answer: Answer): boolean => sharers.some(each => flawsOf(answer, each).length === 0)
  // A script for several agents prints each one's format in a branch of its own.
  const servesOthers = OTHER_AGENTS.test(source.text) && answers.some(isFine)
  const mayBeForOtherEvent = (answer: Answer): boolean => {
    const { hookEventName = handler.event } = specificOf(answer)
    if (hookEventName === handler.event) return false
    const branches = /hook_event_name/.test(source.text) && answers.some(isFine)
    return branches || sharers.some(({ event }) => event === hookEventName)
  }
  for (const answer of answers) {
    if (isFine(answer) || servesOthers || mayBeForOtherEvent(answer)) continue
    if (answer.stream === 'stderr' && script.exits.some(({ code }) => code === 2)) continue
    for (const { code, why, fix } of flawsOf(answer, handler))
      yield found(code, answer.at, `At ${handler.event}, ${why}.`, fix)
  }
  const decisive = company
    .flatMap(each => each.answers)
    .find(answer => answer.stream === 'stdout' && decides(answer))
  const [banner] = banners
  if (banner && decisive && !handler.async) {
    const message =
      'This text goes to stdout with the JSON, which makes all of it plain text, so the answer is not read.'
    yield found('output-not-json', banner, message)
  }
}

function decides(answer: Answer): boolean {
  return verdictOf(answer) !== undefined || 'updatedInput' in specificOf(answer)
}

function flawsOf(answer: Answer, handler: Handler): RunFinding[] {
  const event = handler.event as ClassicEvent
  const row = rowOf(handler)
  const fields = withoutUnknowns(answer.value, event)
  if (!isFields(fields)) return []
  if (answer.stream === 'stderr') {
    const why = 'this JSON goes to stderr, where it is not read'
    return setsOutputField(fields) && decides(answer) ? [{ code: 'output-on-stderr', why }] : []
  }
  const firing = { event, row, stdin: {}, cwd: '' }
  const checked = checkOutput(fields, firing)
  if ('finding' in checked)
    return [{ ...checked.finding, why: checked.finding.why.replace('was read', 'is read') }]
  const specific = specificOf(answer)
  // A field that is also in its right place is there for older versions.
  const once = Object.fromEntries(
    Object.entries(fields).filter(([key]) => !(key in specific) || key === 'hookSpecificOutput'),
  )
  const unread = [...unreadKeys(withoutRemarks(once, row.outputs), firing)].filter(
    ({ code }) => code !== 'output-unknown-field',
  )
  return [...unread, ...inventedFields(fields, answer), ...lostDecisions(fields, answer, handler)]
}

/** Beside a field that is `read`, one that resembles no field at all is the author's own remark. */
function withoutRemarks(fields: Fields, read: readonly string[]): Fields {
  const specific = fields.hookSpecificOutput
  if (!isFields(specific) || !read.some(key => key in specific)) return fields
  const meant = Object.entries(specific).filter(
    ([key]) =>
      FIELD_NAMES.includes(key) ||
      nearMiss(key, FIELD_NAMES) ||
      /reason|message|context|input|output/i.test(key) ||
      MEANT_TO_DECIDE.test(key),
  )
  return { ...fields, hookSpecificOutput: Object.fromEntries(meant) }
}

/** Leaves each unknown value out of the type checks, and keeps its key. */
function withoutUnknowns(value: unknown, event: string, key = ''): unknown {
  if (value === UNKNOWN || (typeof value === 'string' && value.includes(SOME_TEXT))) {
    return key === 'hookEventName' ? event : undefined
  }
  if (Array.isArray(value)) return value.includes(UNKNOWN) ? undefined : value
  if (!isFields(value)) return value
  if (key === 'decision' && (isOpen(value) || isOpen(value.behavior))) return undefined
  const entries = Object.entries(value).filter(([name]) => name !== MORE_KEYS)
  const named = key === 'hookSpecificOutput' && isOpen(value) ? { hookEventName: event } : {}
  return {
    ...named,
    ...Object.fromEntries(entries.map(([name, inner]) => [name, withoutUnknowns(inner, event, name)])),
  }
}

function* inventedFields(fields: Fields, answer: Answer): Iterable<RunFinding> {
  if (verdictOf(answer) !== undefined) return
  for (const [key, value] of Object.entries(fields)) {
    const meant = FIELD_NAMES.includes(key) ? undefined : nearMiss(key, FIELD_NAMES)
    const refuses =
      MEANT_TO_DECIDE.test(key) &&
      value !== undefined &&
      /^(?:block|den|prev)/.test(key) === (value !== false) &&
      value !== 'allow'
    if (!meant && !refuses && value !== 'deny' && value !== 'block') continue
    if (key in OUTPUT_FIELDS) continue
    const fix = meant ? `Write "${meant}".` : 'To refuse, print the reason on stderr and exit 2.'
    yield { code: 'output-ignored', why: `nothing reads \`${key}\`, so this answer does nothing`, fix }
  }
}

function* lostDecisions(fields: Fields, answer: Answer, handler: Handler): Iterable<RunFinding> {
  const event = handler.event as ClassicEvent
  const { block } = rowOf(handler)
  if (fields.decision === 'block' && (!block || event === 'PermissionRequest'))
    yield blockIgnored('`decision: "block"`', { event })
  if (fields.decision === 'approve' && event === 'PermissionRequest') {
    const fix = 'Put "decision": { "behavior": "allow" } inside hookSpecificOutput.'
    yield { code: 'output-ignored', why: '`decision: "approve"` allows nothing', fix }
  }
  if (fields.continue === false && !block)
    yield { code: 'output-ignored', why: '`continue: false` stops nothing' }
  const { updatedInput } = specificOf(answer)
  if (!isFields(updatedInput) || isOpen(updatedInput) || event !== 'PreToolUse') return
  const known = argumentsOf(toolsOf(handler).slice(0, 1))
  const dropped = toolsOf(handler).length === 1 ? known?.filter(name => !(name in updatedInput)) : undefined
  if (dropped?.length) {
    yield {
      code: 'input-fields-dropped',
      why: `updatedInput replaces the whole input, so a call loses ${dropped
        .slice(0, 3)
        .map(name => `\`${name}\``)
        .join(', ')}`,
    }
  }
}
