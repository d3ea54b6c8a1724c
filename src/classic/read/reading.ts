import type { StepOutcome } from '../../events/record.ts'
import type { Finding } from '../finding.ts'
import type { Failure } from '../handlers/reply.ts'
import { type ClassicOutcome, NO_OUTCOME } from '../outcome.ts'
import type { Scene } from '../scene.ts'
import { block } from './effects.ts'

/** What one handler's reply means. */
export interface Reading {
  readonly share: ClassicOutcome
  readonly findings: readonly Finding[]
  /** Set when the handler failed, to how. */
  readonly failed?: StepOutcome
}

/** The share of a handler that ran and had nothing to say. */
export const RAN: ClassicOutcome = Object.freeze({ ...NO_OUTCOME, ran: 1 })

export function failureBlocks({ row, failsClosed }: Scene, how: Failure['how']): boolean {
  if (!row.block || row.failuresBlock === 'never') return false
  return (
    failsClosed || row.failuresBlock === 'always' || (row.failuresBlock === 'timeouts' && how === 'timed-out')
  )
}

/** A failure is an error that lets the event go on, unless the handler or the event fails closed. */
export function readFailure({ how, finding }: Omit<Failure, 'kind'>, scene: Scene, share = RAN): Reading {
  if (!failureBlocks(scene, how)) return { share: { ...share, errors: 1 }, findings: [finding], failed: how }
  const reason = `[${labelOf(scene)}]: The hook failed: ${finding.why}`
  return { share: block(scene, share, reason), findings: [finding], failed: how }
}

/** How a reason names the handler. A URL's path and query may hold a secret. */
export function labelOf({ handler }: Scene): string {
  if (handler.type === 'command') return [handler.command, ...(handler.args ?? [])].join(' ')
  if (handler.type === 'http') return new URL(handler.url).origin
  return handler.type === 'mcp_tool' ? `${handler.server} ${handler.tool}` : `${handler.type} hook`
}
