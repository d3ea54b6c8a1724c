import { testMatcher } from '../../../classic/select/matcher.ts'
import { CLASSIC_EVENTS, type ClassicEvent, type ClassicRow } from '../../../events/classic/table.ts'
import type { Fields } from '../../../events/data.ts'
import { samplesOf } from './samples.ts'
import type { Source } from './source.ts'
import { ALARMING_TEXTS } from './stock.ts'
import { KNOWN_TOOLS, toolSeries } from './tools.ts'
import { PROJECT, type Series, type Trial } from './trial.ts'

const MOST_TOOLS = 5
const MOST_CLUES = 24
const EVERYDAY_TOOLS = ['Bash', 'Write', 'Edit', 'Read']
/** The field, where an event has one, whose words a hook may judge. */
const FREE_TEXT = ['prompt', 'text', 'last_assistant_message', 'task_subject', 'message', 'args']

/** Which calls a hook asks for. */
export interface Selection {
  /** Names that its matcher or rule spells out or suggests. */
  readonly names: readonly string[]
  accepts(tool: string): boolean
  /** Commands or paths that it asks for. */
  readonly wanted: readonly string[]
  readonly seesResult: boolean
}

/** A series for each tool that the hook selects, those that it mentions first. */
export function toolsSeries({ names, accepts, ...plan }: Selection, source: Source): Series[] {
  const mentioned = [...source.words].filter(word => KNOWN_TOOLS.includes(word) || /^mcp__\w+__/.test(word))
  const likely = [...new Set([...names, ...mentioned, ...EVERYDAY_TOOLS])].filter(accepts)
  // A sample of a pattern may be no tool's name, so known tools that fit it come first.
  const known = likely.some(tool => KNOWN_TOOLS.includes(tool)) ? [] : KNOWN_TOOLS.filter(accepts)
  return [...known, ...likely]
    .slice(0, MOST_TOOLS)
    .map(tool => toolSeries({ ...plan, tool, source, isNamed: names.includes(tool) }))
}

/** Names that a pattern for tools may select. */
export function namesFitting(pattern: string): string[] {
  const names = samplesOf(pattern.replace(/\.[*+]/g, 'query').replaceAll(',', '|'))
  return names.map(name => name.trim()).filter(name => /^[\w-]+$/.test(name) && name !== 'query')
}

/** Trials for a classic event that is about no tool. Empty when the matcher selects nothing that we know of. */
export function classicSeries(event: ClassicEvent, matcher: string | undefined, source: Source): Series[] {
  const row: ClassicRow = CLASSIC_EVENTS[event]
  const example = row.example(PROJECT)
  const subject = row.matcher
  // No worktree is there to remove.
  if (!subject) return [textSeries(example, source, event === 'WorktreeRemove')]
  const written = (matcher ?? '').split('|').concat(samplesOf(matcher ?? ''))
  const own = written.map(value => (subject.as === 'base name' ? `${PROJECT}/${value}` : value))
  const values = [String(example[subject.field]), ...(subject.values ?? own)]
  return [...new Set(values)]
    .filter(value => value && testMatcher(matcher, subject, value).kind === 'hit')
    .slice(0, 3)
    .map(value => textSeries({ ...example, [subject.field]: value }, source, false))
}

/** The example itself, and the same with other words in its text. */
export function textSeries(example: Fields, { clues }: Source, isGuess: boolean): Series {
  const field = FREE_TEXT.find(name => typeof example[name] === 'string')
  const some = clues.slice(0, MOST_CLUES)
  const saying = (text: string): Trial[] =>
    field && text ? [{ fields: { ...example, [field]: text }, isGuess }] : []
  return {
    harmless: [{ fields: example, isGuess }],
    alarming: [...ALARMING_TEXTS, some.join(' '), ...some].flatMap(saying),
  }
}
