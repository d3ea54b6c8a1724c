import * as v from 'valibot'
import { type Fields, isFields } from '../../events/data.ts'
import { shapeError } from '../../events/shape.ts'

export const FORMAT = 1

export interface Entry {
  readonly value: unknown
  readonly version: number
}

/** What one store holds. */
export interface Contents {
  /** The highest version given out, which outlives a deleted key. */
  lastVersion: number
  readonly entries: Map<string, Entry>
}

export type Parsed = { contents: Contents } | { damage: string } | { newerFormat: number }

const version = v.pipe(v.number(), v.safeInteger(), v.minValue(0))
const FILE = v.object({
  format: v.literal(FORMAT),
  lastVersion: version,
  // A list keeps the order of keys such as "2" and "1", and gives `__proto__` no meaning.
  entries: v.array(v.object({ key: v.string(), version, value: v.unknown() })),
})

export function emptyContents(): Contents {
  return { lastVersion: 0, entries: new Map() }
}

export function parseStore(bytes: Buffer): Parsed {
  let file: unknown
  try {
    file = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes))
  } catch (error) {
    // The parser's own message quotes the text, which may hold a secret.
    return { damage: error instanceof SyntaxError ? 'It is not JSON.' : 'It is not UTF-8 text.' }
  }
  if (isFields(file) && typeof file.format === 'number' && file.format > FORMAT) {
    return { newerFormat: file.format }
  }
  if (!v.is(FILE, file)) return { damage: `${shapeError(FILE, file)}` }
  const entries = new Map(file.entries.map(({ key, value, version }) => [key, { value, version }]))
  if (entries.size < file.entries.length) return { damage: 'It holds a key twice.' }
  return { contents: { lastVersion: file.lastVersion, entries } }
}

/** One entry a line, for people who look inside. */
export function formatStore({ lastVersion, entries }: Contents): string {
  const lines = [...entries].map(
    ([key, { version, value }]) => `\n${JSON.stringify({ key, version, value })}`,
  )
  return `{"format":${FORMAT},"lastVersion":${lastVersion},"entries":[${lines.join(',')}\n]}\n`
}

/** The size of the keys and values as one JSON object. */
export function dataBytes({ entries }: Contents): number {
  const data: Fields = Object.fromEntries([...entries].map(([key, { value }]) => [key, value]))
  return Buffer.byteLength(JSON.stringify(data))
}
