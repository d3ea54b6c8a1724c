import { randomUUID } from 'node:crypto'
import { appendFileSync, mkdirSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { unlessAbsent } from '../config/files/text.ts'
import { type Fields, isFields, jsonOf, messageOf } from '../events/data.ts'
import type { ModelMessage } from '../events/model.ts'
import { problem, type Report } from '../events/problem.ts'
import type { Mod } from '../mods/program.ts'
import type { TranscriptRow } from '../nouns/index.ts'
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../system/private-files.ts'
import { NOWHERE } from './listeners.ts'
import { stringsIn } from './text.ts'

/** Rows wait in memory until a hook may read them, or until this many have gathered. */
const MOST_PENDING = 256
const READING_CALLS = /^(fs|process|model|mcp)\.|^tool\.call$|^session\.(messages|info)$/

/** Whether a mod makes a call by which it could get at a transcript. */
export function mayRead({ program }: Mod): boolean {
  return stringsIn(program.scan.uses.calls).some(call => READING_CALLS.test(call))
}

interface Owner {
  readonly id: string
  readonly cwd: string
  readonly report: Report
  readonly hasReaders: boolean
}

interface Pending {
  readonly message: ModelMessage
  readonly toolUseResult: unknown
  readonly at: number
}

/** A conversation on disk, in Claude Code's format: one JSON row a line. */
export class Transcript {
  readonly path: string
  readonly #owner: Owner
  readonly #agentId: string | undefined
  readonly #isPrivate: boolean
  #pending: Pending[] = []
  #parentUuid: string | null = null
  #state: 'unwritten' | 'written' | 'removed' = 'unwritten'

  /** With a `path`, the file is the host's and is only read. */
  constructor(owner: Owner, { path, agentId }: { path?: string | undefined; agentId?: string }) {
    this.#owner = owner
    this.#agentId = agentId
    this.#isPrivate = path === undefined
    this.path = path ?? join(tmpdir(), `hookchain-${randomUUID()}`, 'transcript.jsonl')
  }

  add(message: ModelMessage, toolUseResult?: unknown): void {
    if (!this.#isPrivate || this.#state === 'removed') return
    if (this.#pending.push({ message, toolUseResult, at: Date.now() }) < MOST_PENDING) return
    // What nobody can read stays off the disk. A hook that is turned on later finds the latest rows.
    if (this.#owner.hasReaders) this.flush()
    else this.#pending.shift()
  }

  /** Makes the file exist and hold every row. */
  flush(): void {
    if (!this.#isPrivate || this.#state === 'removed') return
    if (this.#state === 'written' && this.#pending.length === 0) return
    const lines = this.#pending.map(each => `${jsonOf(this.#toRow(each)) ?? '{}'}\n`)
    this.#pending = []
    try {
      mkdirSync(dirname(this.path), PRIVATE_FOLDER)
      this.#state = 'written'
      appendFileSync(this.path, lines.join(''), { mode: PRIVATE_FILE })
    } catch (error) {
      const message = `The transcript could not be written: ${messageOf(error)}.`
      this.#owner.report(problem('transcript-unwritten', NOWHERE, message))
    }
  }

  /** The messages, oldest first. */
  read(): TranscriptRow[] {
    this.flush()
    const text = unlessAbsent(() => readFileSync(this.path, 'utf8')) ?? ''
    return text.split('\n').flatMap(line => messageIn(line) ?? [])
  }

  remove(): void {
    if (this.#state === 'written') rmSync(dirname(this.path), { recursive: true, force: true })
    this.#state = 'removed'
    this.#pending = []
  }

  #toRow({ message, toolUseResult, at }: Pending): Fields {
    const parentUuid = this.#parentUuid
    this.#parentUuid = randomUUID()
    return {
      parentUuid,
      isSidechain: this.#agentId !== undefined,
      agentId: this.#agentId,
      type: message.role,
      message,
      uuid: this.#parentUuid,
      timestamp: new Date(at).toISOString(),
      toolUseResult,
      userType: 'external',
      cwd: this.#owner.cwd,
      sessionId: this.#owner.id,
    }
  }
}

/** A host's file also holds rows that are no messages, and its last line may be half written. */
function messageIn(line: string): TranscriptRow | undefined {
  let row: unknown
  try {
    row = JSON.parse(line)
  } catch {
    return undefined
  }
  if (!isFields(row) || !isFields(row.message)) return undefined
  const { role, content } = row.message
  if (role !== 'user' && role !== 'assistant') return undefined
  if (typeof content !== 'string' && !Array.isArray(content)) return undefined
  return { role, content, uuid: String(row.uuid), toolUseResult: row.toolUseResult }
}
