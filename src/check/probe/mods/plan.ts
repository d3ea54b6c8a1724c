import { selects } from '../../../chain/patterns.ts'
import { type ClassicEvent, isClassicEvent } from '../../../events/classic/table.ts'
import { isFields } from '../../../events/data.ts'
import { exampleInput } from '../../../events/examples.ts'
import { EVENTS, rowOf } from '../../../events/table.ts'
import { classicSeries, namesFitting, textSeries, toolsSeries } from '../trials/events.ts'
import { samplesOf } from '../trials/samples.ts'
import type { Source } from '../trials/source.ts'
import { PROJECT, type Series } from '../trials/trial.ts'
import { fitting } from './matcher.ts'

type Matcher = Record<string, unknown[]>

/** The events that one tool call raises. */
export const ON_A_CALL = [
  'tool.call',
  'tool.check',
  'tool.run',
  'classic.PreToolUse',
  'classic.PermissionRequest',
  'classic.PostToolUse',
]

/** Loading raises the first two. The rest need a surface or a repository that only a test can set up. */
const NOT_FIRED = /^(?:engine\.create|plugin\.register|ui\..*|vcs\..*)$/
const FOR_GLOBS = [
  'tool.call',
  'prompt.submit',
  'classic.PreToolUse',
  'session.start',
  'turn.complete',
  'classic.Stop',
]

/** The events to fire for a pattern: its own, or a few of those that a glob selects. */
export function eventsFor(pattern: string): string[] {
  const selected = [...new Set([...FOR_GLOBS, ...Object.keys(EVENTS)])].filter(event =>
    selects(pattern, event),
  )
  return selected.filter(event => !NOT_FIRED.test(event)).slice(0, 3)
}

export function classicNameOf(event: string): ClassicEvent | undefined {
  const bare = event.replace(/^classic\./, '')
  return isClassicEvent(bare) ? bare : undefined
}

export function seriesFor(event: string, matcher: Matcher, source: Source): Series[] {
  if (ON_A_CALL.includes(event)) return callSeries(matcher, source)
  const classic = classicNameOf(event)
  const [example = exampleInput(event, { cwd: PROJECT })] = classic
    ? classicSeries(classic, undefined, source).map(({ harmless }) => harmless[0].fields)
    : []
  // What a stand-in answers beneath a call or a stream is thinner than the real thing.
  const row = rowOf(event)
  return [textSeries(fitting(example, matcher), source, row?.kind === 'call' || row?.chunk !== undefined)]
}

function callSeries(matcher: Matcher, source: Source): Series[] {
  const tools = matcher.tool ?? matcher.tool_name ?? []
  const textsOf = (value: unknown, sample: (pattern: string) => string[]): string[] =>
    value instanceof RegExp ? sample(value.source) : typeof value === 'string' ? [value] : []
  const [input = matcher] = (matcher.input ?? matcher.tool_input ?? []).filter(isFields)
  const selection = {
    names: tools.flatMap(value => textsOf(value, namesFitting)),
    accepts: (tool: string) =>
      tools.length === 0 ||
      tools.some(value => (value instanceof RegExp ? value.test(tool) : value === tool)),
    wanted: [input.command ?? input.file_path ?? []]
      .flat()
      .flatMap(value => textsOf(value, samplesOf))
      .slice(0, 2),
    seesResult: true,
  }
  return toolsSeries(selection, source)
}
