import { randomUUID } from 'node:crypto'
import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { messageOf } from '../../events/data.ts'
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../../system/private-files.ts'
import type { Finding } from '../finding.ts'
import type { Reading } from './reading.ts'

const LONGEST_TEXT = 10_000
const PREVIEW = 2000
const LONGEST_REASON = 50_000
const MOST_SAVED_FILES = 200
const MOST_SAVED_BYTES = 64 * 1024 * 1024
const SAVED_NAME = /^[\da-f-]{36}\.txt$/

/** Makes a handler's texts fit for the model. What is too long is saved under `dataDir` and cut. */
export function fitForModel(reading: Reading, dataDir: string): Reading {
  const findings: Finding[] = [...reading.findings]

  function save(text: string, name: string): string {
    const folder = join(dataDir, 'hook-output')
    const file = join(folder, `${randomUUID()}.txt`)
    let fate = `is saved in ${file}`
    try {
      mkdirSync(folder, PRIVATE_FOLDER)
      makeRoom(folder, Buffer.byteLength(text))
      writeFileSync(file, text, { mode: PRIVATE_FILE })
    } catch (error) {
      fate = `could not be saved (${messageOf(error)})`
    }
    findings.push({
      code: 'output-cut',
      why: `its ${name} of ${text.length} characters was cut, and the whole ${fate}`,
    })
    return `[The whole text, ${text.length} characters, ${fate}]`
  }

  function fitText(text: string, name: string): string {
    return text.length > LONGEST_TEXT ? `${save(text, name)}\n${whole(text.slice(0, PREVIEW))}…` : text
  }

  function fitReason(text: string): string {
    if (text.length <= LONGEST_REASON) return text
    const half = LONGEST_REASON / 2
    return `${whole(text.slice(0, half))}…\n${save(text, 'reason')}\n…${whole(text.slice(-half))}`
  }

  const { context, systemMessages, reason, stopReason, initialUserMessage } = reading.share
  const fitted = reason && fitReason(reason)
  const share = {
    ...reading.share,
    // Hosts wrap context in this tag, so a hook's text must not be able to close it.
    context: context.map(text => fitText(text, 'context').replace(/<(?=\/?system-reminder)/gi, '&lt;')),
    systemMessages: systemMessages.map(text => fitText(text, 'systemMessage')),
    reason: fitted,
    stopReason: stopReason === reason ? fitted : stopReason && fitReason(stopReason),
    ...(initialUserMessage && { initialUserMessage: fitText(initialUserMessage, 'initialUserMessage') }),
  }
  return { ...reading, share, findings }
}

/** Removes the oldest saved texts until one more of `bytes` is within the bounds. Other engines may be doing the same. */
function makeRoom(folder: string, bytes: number): void {
  const saved = readdirSync(folder)
    .filter(name => SAVED_NAME.test(name))
    .flatMap(name => {
      const file = join(folder, name)
      const stats = statSync(file, { throwIfNoEntry: false })
      return stats ? [{ file, size: stats.size, savedAt: stats.mtimeMs }] : []
    })
    .sort((a, b) => b.savedAt - a.savedAt)
  let total = bytes
  for (const [newer, { file, size }] of saved.entries()) {
    total += size
    if (newer + 1 >= MOST_SAVED_FILES || total > MOST_SAVED_BYTES) rmSync(file, { force: true })
  }
}

/** Drops the half of a character that a cut may leave at either end, which APIs refuse. */
function whole(piece: string): string {
  return piece.replace(/^\p{Cs}|\p{Cs}$/gu, '')
}
