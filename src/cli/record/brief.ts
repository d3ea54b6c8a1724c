import { inspect } from 'node:util'
import { isFields, jsonOf } from '../../events/data.ts'
import { plainLine } from '../terminal/plain.ts'

/** Fields that every event has and that decide nothing. */
const BOOKKEEPING = ['tool_use_id', 'session_id', 'transcript_path', 'hook_event_name', 'ref']

export function shorten(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text
}

/** Any value on one line, safe to print. */
export function brief(value: unknown, length = 100): string {
  return plainLine(
    shorten(jsonOf(value) ?? inspect(value, { breakLength: Number.POSITIVE_INFINITY }), length),
  )
}

/** `key=value …`, much as `hookchain run` takes them. */
export function formatFields(value: unknown): string {
  if (!isFields(value)) return brief(value)
  const entries = Object.entries(value).filter(
    ([key, field]) => field !== undefined && !BOOKKEEPING.includes(key),
  )
  const pairs = entries
    .toSorted(([a], [b]) => Number(b === 'tool') - Number(a === 'tool'))
    .map(([key, field]) => `${plainLine(key)}=${isWord(field) ? field : brief(field, 80)}`)
  return shorten(pairs.join(' '), 200)
}

function isWord(value: unknown): value is string {
  return typeof value === 'string' && /^[\w./-]{1,80}$/.test(value)
}

export function formatMs(ms: number): string {
  if (ms >= 1000) return `${(ms / 1000).toFixed(1)} s`
  return `${ms.toFixed(ms < 10 ? 1 : 0)} ms`
}
