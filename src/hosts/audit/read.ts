import { createReadStream, existsSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { buffer } from 'node:stream/consumers'
import { setTimeout as delay } from 'node:timers/promises'
import * as v from 'valibot'
import { isFields } from '../../events/data.ts'
import type { Position } from '../../events/problem.ts'
import { unlessMissing } from '../../system/errors.ts'
import { type AuditLine, VERSION } from './format.ts'
import { segmentFile, serialsIn } from './segments.ts'

/** A line that could not be used, and why. */
export interface Skipped extends Position {
  readonly why: string
}

export interface Reading {
  readonly lines: readonly AuditLine[]
  readonly skipped: readonly Skipped[]
}

const POLL_MS = 200
const NEWLINE = 0x0a

const text = v.string()
const head = { version: v.literal(VERSION), time: text, host: text }
const hook = { kind: text, plugin: text, event: text, file: text, line: v.number() }

// Names of outcomes are left open, since a later release may add one within this version.
const LINE = v.variant('type', [
  v.object({ ...head, type: v.literal('hooks'), hooks: v.array(v.object(hook)) }),
  v.object({
    ...head,
    type: v.literal('decision'),
    session: text,
    event: text,
    decision: text,
    reason: v.optional(text),
    ms: v.number(),
    steps: v.array(v.object({ ...hook, outcome: text, why: text, ms: v.number() })),
  }),
])

export async function readFiles(files: readonly string[]): Promise<Reading> {
  return join(await Promise.all(files.map(async file => parse(await readFile(file), file, 1))))
}

/** Reads the log of a folder, and then each time only what was added. */
export class LogReader {
  readonly #folder: string
  /** By serial, how far each segment has been read. */
  readonly #read = new Map<number, { bytes: number; lines: number }>()

  constructor(folder: string) {
    this.#folder = folder
  }

  /** With `isFinal`, an unfinished last line counts as torn. Otherwise its writer is waited for. */
  async next(isFinal: boolean): Promise<Reading> {
    const readings: Reading[] = []
    for (const serial of existsSync(this.#folder) ? serialsIn(this.#folder) : []) {
      const file = segmentFile(this.#folder, serial)
      const { bytes, lines } = this.#read.get(serial) ?? { bytes: 0, lines: 0 }
      // A writer may drop the oldest segment at any moment.
      const added = (await unlessMissing(buffer(createReadStream(file, { start: bytes })))) ?? Buffer.alloc(0)
      const whole = isFinal ? added : added.subarray(0, added.lastIndexOf(NEWLINE) + 1)
      const reading = parse(whole, file, lines + 1)
      this.#read.set(serial, { bytes: bytes + whole.length, lines: lines + reading.breaks })
      readings.push(reading)
    }
    return join(readings)
  }

  async *follow(): AsyncGenerator<Reading> {
    for (;;) {
      await delay(POLL_MS)
      yield await this.next(false)
    }
  }
}

function parse(bytes: Buffer, file: string, firstLine: number): Reading & { breaks: number } {
  const lines: AuditLine[] = []
  const skipped: Skipped[] = []
  const rows = new TextDecoder().decode(bytes).split('\n')
  for (const [index, row] of rows.entries()) {
    if (row.trim() === '') continue
    const value = parseJson(row)
    if (v.is(LINE, value)) lines.push(value as AuditLine)
    else skipped.push({ file, line: firstLine + index, why: faultOf(value) })
  }
  return { lines, skipped, breaks: rows.length - 1 }
}

function parseJson(row: string): unknown {
  try {
    return JSON.parse(row.trim())
  } catch {
    return undefined
  }
}

function faultOf(value: unknown): string {
  if (value === undefined) return 'it is not one whole JSON value in UTF-8'
  const isNewer = isFields(value) && typeof value.version === 'number' && value.version > VERSION
  return isNewer ? 'a newer hookchain wrote it; upgrade to read it' : 'it is not a line of the audit log'
}

function join(readings: readonly Reading[]): Reading {
  return { lines: readings.flatMap(each => each.lines), skipped: readings.flatMap(each => each.skipped) }
}
