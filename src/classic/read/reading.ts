import type { Finding } from '../finding.ts'
import type { Fault } from '../handlers/reply.ts'
import { type ClassicOutcome, NO_OUTCOME } from '../outcome.ts'
import type { Scene } from '../scene.ts'
import { block } from './effects.ts'

/** What one handler's reply means. */
export interface Reading {
  readonly share: ClassicOutcome
  readonly findings: readonly Finding[]
  readonly failed?: Fault
}

/** The share of a handler that ran and had nothing to say. */
export const RAN: ClassicOutcome = Object.freeze({ ...NO_OUTCOME, ran: 1 })

export function failureBlocks({ row, failsClosed }: Scene, how: Fault['how']): boolean {
  if (!row.block || row.failuresBlock === 'never') return false
  return (
    failsClosed || row.failuresBlock === 'always' || (row.failuresBlock === 'timeouts' && how === 'timed-out')
  )
}

/** A failure is an error that lets the event go on, unless the handler or the event fails closed. */
export function readFailure(failed: Fault, scene: Scene, share = RAN): Reading {
  const { how, finding } = failed
  if (!failureBlocks(scene, how)) return { share: { ...share, errors: 1 }, findings: [finding], failed }
  const reason = `[${labelOf(scene)}]: The hook failed: ${finding.why}`
  return { share: block(scene, share, reason), findings: [finding], failed }
}

/** How a reason names the handler. A URL's path and query may hold a secret. */
export function labelOf({ handler }: Scene): string {
  if (handler.type === 'command') return [handler.command, ...(handler.args ?? [])].join(' ')
  if (handler.type === 'http') return new URL(handler.url).origin
  return handler.type === 'mcp_tool' ? `${handler.server} ${handler.tool}` : `${handler.type} hook`
}
