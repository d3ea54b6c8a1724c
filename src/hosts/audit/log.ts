import { messageOf } from '../../events/data.ts'
import type { DispatchRecord } from '../../events/record.ts'
import type { Engine } from '../../session/types.ts'
import { isDecision, toDecision } from './decision.ts'
import { type AuditLine, VERSION } from './format.ts'
import { append, auditFolder } from './segments.ts'

const MAX_BYTES = 32 * 1024 * 1024

export interface AuditOptions {
  /** The log is its `audit` folder. Default: the platform's usual place, where `hookchain log` looks. */
  readonly dataDir?: string | undefined
  /** The agent's name, which every line carries. Default: `library`. */
  readonly host?: string | undefined
  /** At about this size, the oldest quarter of the log is dropped. Default: 32 MiB. */
  readonly maxBytes?: number | undefined
}

export interface AuditLog {
  /** For `createEngine`. The line is written before it returns. If it throws, the engine reports that and goes on. */
  readonly onRecord: (record: DispatchRecord) => void
  /** Lists the engine's hooks in the log, beside its first decision, so that those which never fire are known. */
  track(engine: Pick<Engine, 'hooks'>): void
}

/** Appends one JSON line per decision to a private log, which several processes may share. */
export function auditLog({ dataDir, host = 'library', maxBytes = MAX_BYTES }: AuditOptions = {}): AuditLog {
  if (!(maxBytes > 0)) throw new RangeError('`maxBytes` must be a number above 0.')
  const folder = auditFolder(dataDir)
  let tracked: Pick<Engine, 'hooks'> | undefined
  /** Each segment gets its own list, since the one before it will be dropped first. */
  let listedIn: number | undefined

  function onRecord(record: DispatchRecord): void {
    if (!isDecision(record)) return
    const head = { version: VERSION, time: new Date(record.startedAt).toISOString(), host } as const
    const line = toText({ ...head, type: 'decision', ...toDecision(record) })
    try {
      append(folder, maxBytes, serial => {
        if (!tracked || listedIn === serial) return line
        listedIn = serial
        return toText({ ...head, type: 'hooks', hooks: tracked.hooks }) + line
      })
    } catch (error) {
      listedIn = undefined
      throw new Error(`The audit log in ${folder} cannot be written (${messageOf(error)})`, { cause: error })
    }
  }

  function track(engine: Pick<Engine, 'hooks'>): void {
    tracked = engine
    listedIn = undefined
  }

  return { onRecord, track }
}

function toText(line: AuditLine): string {
  return `${JSON.stringify(line)}\n`
}
