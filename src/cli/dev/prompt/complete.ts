import { isClassicEvent } from '../../../events/classic/table.ts'
import { isFields } from '../../../events/data.ts'
import { rowOf } from '../../../events/table.ts'
import type { CommandInfo, ToolInfo } from '../../../session/host.ts'
import { brief } from '../../record/brief.ts'
import { BUILT_INS, EVENT_NAMES, eventLine, USUAL_TOOLS } from './line.ts'

export interface Completion {
  /** Replaces the word before the cursor. */
  readonly word: string
  readonly note: string
}

/** What the loaded plugins offer. */
export interface Offers {
  readonly cwd: string
  readonly commands: readonly CommandInfo[]
  readonly tools: readonly ToolInfo[]
  /** The events that a hook names, which come first. */
  readonly hooked: readonly string[]
}

const FILLED_IN = ['tool_use_id', 'session_id', 'transcript_path', 'hook_event_name']

/** The ways to finish the last word of `typed`. Those that begin with it come before those that hold it. */
export function complete(typed: string, offers: Offers): Completion[] {
  const words = typed.replace(/^:repeat \d+ /, '').split(' ')
  const [first = ''] = words
  const last = (words.at(-1) ?? '').toLowerCase()
  if (words.length > 1) {
    const isQuoted = /["']/.test(typed.replace(/'[^']*'|"[^"]*"/g, ''))
    const all =
      first.startsWith(':') && !isQuoted && !last.includes('=') ? fields(first.slice(1), offers) : []
    return all.filter(({ word }) => word.toLowerCase().startsWith(last) && !typed.includes(` ${word}`))
  }
  const all = first.startsWith('/') ? commands(offers) : first.startsWith(':') ? names(offers) : []
  const rank = ({ word }: Completion): number =>
    word === first ? 0 : word.toLowerCase().startsWith(last) ? 1 : 2
  return all
    .filter(({ word }) => word.toLowerCase().includes(last.slice(1)))
    .sort((a, b) => rank(a) - rank(b))
}

function commands({ commands }: Offers): Completion[] {
  return commands.map(({ name, description, argumentHint = '' }) => ({
    word: `/${name}`,
    note: `${argumentHint} ${description}`.trim(),
  }))
}

function names({ tools, hooked }: Offers): Completion[] {
  const events = EVENT_NAMES.map(name => {
    const event = isClassicEvent(name) ? `classic.${name}` : name
    return { name, note: rowOf(event)?.summary ?? '', isHooked: hooked.includes(event) }
  })
  return [
    ...tools.map(({ name, description }) => ({ name, note: description })),
    ...events.filter(({ isHooked }) => isHooked),
    ...USUAL_TOOLS.map(name => ({ name, note: 'Calls the tool.' })),
    ...Object.entries(BUILT_INS).map(([name, note]) => ({ name, note })),
    ...events.filter(({ isHooked }) => !isHooked),
  ].map(({ name, note }) => ({ word: `:${name}`, note }))
}

/** Each field, with the value that it gets if it is left out. */
function fields(name: string, { cwd, tools }: Offers): Completion[] {
  const properties = tools.find(tool => tool.name === name)?.inputSchema?.properties
  if (isFields(properties)) return Object.keys(properties).map(key => ({ word: `${key}=`, note: '' }))
  if (![...USUAL_TOOLS, ...EVENT_NAMES].includes(name)) return []
  return Object.entries(eventLine(name, [], { cwd, tools: [] }).input)
    .filter(([key, value]) => !FILLED_IN.includes(key) && !(key === 'tool' && value === name))
    .map(([key, value]) => ({ word: `${key}=`, note: brief(value) }))
}
