import { existsSync } from 'node:fs'
import type { Child, Handle, Launch } from '../../system/process/child.ts'

/** Rejects with a sentence on why `child` did not start. */
export async function started(child: Child, { program, cwd }: Launch): Promise<Handle> {
  if (child.handle) return child.handle
  const ending = await child.ended
  const why = 'message' in ending ? (ending.code ?? ending.message) : ending.kind
  const where = existsSync(cwd) ? '' : ` in the missing folder ${cwd}`
  throw new Error(`Starting ${program}${where} failed: ${why}`)
}

export interface Exit {
  readonly code: number | null
  readonly signal: string | null
}

export async function exitOf(child: Child): Promise<Exit> {
  const ending = await child.ended
  if (ending.kind === 'did-not-start') throw new Error(ending.message)
  return { code: ending.code, signal: ending.signal }
}
