import { safeParse } from 'valibot'
import type { Fields } from '../../events/data.ts'
import type { EventRow } from '../../events/row.ts'

const SHELL_OUTPUT = { stdout: '', stderr: '', interrupted: false, isImage: false }
const EXIT = { exitCode: 0, stdout: '', stderr: '' }

const VALUES: Fields = {
  'fs.read': '',
  'fs.list': [],
  'fs.exists': true,
  'process.run': EXIT,
  'http.fetch': { status: 200, ok: true, headers: {}, text: '' },
}

/** An answer of "yes, as you say" to any engine event. Each takes the fields that its result has. */
const AGREEMENT = {
  text: '',
  answer: '',
  value: null,
  decision: 'allow',
  model: 'sonnet',
  type: 'file',
  id: 'example',
  cursor: 0,
  isOffered: true,
  isFilled: true,
  isShown: true,
  isDelivered: true,
  suggestions: [],
  sections: [],
  toolUses: [],
  stopReason: 'end_turn',
}

/** What a tool that was not really run returns. */
export function toolResult(tool: unknown): unknown {
  return tool === 'Bash' ? SHELL_OUTPUT : ''
}

/** What lies beneath the hooks in place of the real thing. `given` is the user's own answer. */
export function standIn(event: string, row: EventRow, e: Fields, given: unknown): unknown {
  if (row.kind === 'call') return { value: given ?? VALUES[event] ?? null }
  if (event === 'tool.run') return { result: given ?? toolResult(e.tool) }
  if (given !== undefined) return given
  if (event === 'turn.complete') return { text: e.answer }
  const { success, output } = safeParse(row.result, { ...AGREEMENT, ...(row.chunk && { usage: null }), ...e })
  if (success) return output
  throw new Error(`There is no stand-in for what lies beneath ${event}. Give its answer with --result.`)
}
