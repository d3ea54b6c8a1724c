import { isFields } from '../../events/data.ts'
import { maskFor, redact } from '../../system/redact.ts'

const LONGEST_TEXT = 2000
/** Masking looks this far past the cut, so that a secret which straddles it is still recognised. */
const LOOKAHEAD = 1000
const DEEPEST = 12
/** About how many characters of one value are kept. */
const BUDGET = 16_000
const CUT = '…'

export function maskText(text: string): string {
  const masked = redact(text.slice(0, LONGEST_TEXT + LOOKAHEAD))
  return text.length > LONGEST_TEXT ? `${masked.slice(0, LONGEST_TEXT)}${CUT}` : masked
}

/** A copy of any value that is small, fit for JSON and free of what looks like a secret. */
export function maskValue(whole: unknown): unknown {
  let room = BUDGET

  function copy(value: unknown, depth: number): unknown {
    if (typeof value === 'string') {
      // Short texts outlast the budget, so that a long `content` does not hide the `file_path` after it.
      const text = room < 0 && value.length > 200 ? CUT : maskText(value)
      room -= text.length
      return text
    }
    if (typeof value === 'bigint') return String(value)
    if (typeof value !== 'object' || value === null) return value
    if (room < 0 || depth === DEEPEST || ArrayBuffer.isView(value)) return CUT

    const entries: [string, unknown][] = []
    for (const [key, each] of Object.entries(value)) {
      room -= key.length + 8
      const isFull = room < -BUDGET
      entries.push(isFull ? [CUT, CUT] : [maskText(key), maskFor(key) ?? copy(each, depth + 1)])
      if (isFull) break
    }
    return isFields(value) ? Object.fromEntries(entries) : entries.map(([, each]) => each)
  }

  return copy(whole, 0)
}
