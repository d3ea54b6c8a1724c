// A lock between processes that a killed holder cannot leave stuck.
//
// Each contender puts a ticket in the lock's folder, and holds the lock once it sees no other there. A ticket
// that looks abandoned is removed by its own name, so removing it can never take the lock from its successor.
// A holder that publishes its work by renaming its ticket is safe even from being wrongly thought dead:
// its ticket is gone, so the rename fails.
import { createHash, randomBytes } from 'node:crypto'
import { mkdir, readdir, rm, rmdir, stat, writeFile } from 'node:fs/promises'
import { hostname } from 'node:os'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { errorCode, unlessMissing } from './errors.ts'
import { PRIVATE_FILE, PRIVATE_FOLDER } from './private-files.ts'

const ABANDONED_MS = 5000
const PATIENCE_MS = 15_000
const POLL_MS = 3

const HOST = createHash('sha256').update(hostname()).digest('hex').slice(0, 8)
/** The time comes first, so that tickets sort by who has waited longest. */
const TICKET = /^\d+-(?<pid>\d+)-(?<host>\w+)-\w+$/

/** Runs `work` while holding the lock. `ticket` is an empty private file, which `work` may fill and rename. */
export async function withLock<T>(folder: string, work: (ticket: string) => Promise<T>): Promise<T> {
  const name = `${Date.now()}-${process.pid}-${HOST}-${randomBytes(8).toString('hex')}`
  try {
    await acquire(folder, name)
    return await work(join(folder, name))
  } finally {
    await release(folder, name)
  }
}

async function acquire(folder: string, name: string): Promise<void> {
  const giveUpAt = performance.now() + PATIENCE_MS
  while (performance.now() < giveUpAt) {
    const tickets = ((await unlessMissing(readdir(folder))) ?? []).filter(each => TICKET.test(each))
    const rivals = tickets.filter(each => each !== name)
    const isClaimed = rivals.length < tickets.length
    if (isClaimed && rivals.length === 0) return

    // The longest waiter keeps its ticket in place and the others step back, so nobody starves.
    const isFirst = rivals.every(rival => name < rival)
    if (isFirst && !isClaimed) {
      await claim(folder, name)
      continue
    }
    if (!isFirst && isClaimed) await rm(join(folder, name), { force: true })
    await Promise.all(rivals.map(rival => removeIfAbandoned(folder, rival)))
    await delay(POLL_MS)
  }
  throw new Error(`Waiting ${PATIENCE_MS / 1000} s for the lock ${folder} failed: ELOCKED`)
}

async function claim(folder: string, name: string): Promise<void> {
  try {
    await mkdir(folder, PRIVATE_FOLDER)
    await writeFile(join(folder, name), '', { mode: PRIVATE_FILE })
  } catch (error) {
    // The last holder has just removed the folder.
    if (errorCode(error) !== 'ENOENT') throw error
  }
}

async function release(folder: string, name: string): Promise<void> {
  try {
    await rm(join(folder, name), { force: true })
    await rmdir(folder)
  } catch {
    // The folder holds the next ticket. Or ours could not be removed, and will count as abandoned.
  }
}

async function removeIfAbandoned(folder: string, name: string): Promise<void> {
  const ticket = join(folder, name)
  const stats = await unlessMissing(stat(ticket))
  if (stats === undefined) return
  const { pid, host } = TICKET.exec(name)?.groups ?? {}
  const isOld = Math.abs(Date.now() - stats.mtimeMs) > ABANDONED_MS
  if (isOld || (host === HOST && hasExited(Number(pid)))) await rm(ticket, { force: true })
}

function hasExited(pid: number): boolean {
  try {
    return !process.kill(pid, 0)
  } catch (error) {
    return errorCode(error) === 'ESRCH'
  }
}
