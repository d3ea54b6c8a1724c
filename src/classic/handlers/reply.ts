import { LIMITS } from '../../events/limits.ts'
import type { Finding } from '../finding.ts'

/** A command's output, or another handler's text, which is read the same way. */
export interface Printed {
  readonly kind: 'printed'
  /** The exit code, or the signal that ended it. */
  readonly exit: number | string
  readonly stdout: string
  readonly stderr: string
  readonly isCutShort: boolean
}

/** A model's answer. */
export interface Ruling {
  readonly kind: 'ruling'
  readonly ok: boolean
  readonly reason?: string | undefined
  readonly impossible?: boolean | undefined
}

export interface Fault {
  readonly how: 'did-not-start' | 'crashed' | 'timed-out'
  readonly finding: Finding
}

export interface Failure extends Fault {
  readonly kind: 'failure'
}

/** What a handler did, before anyone has asked what it means. */
export type Reply = Printed | Ruling | Failure

export function printed(stdout: string): Printed {
  return { kind: 'printed', exit: 0, stdout, stderr: '', isCutShort: false }
}

export function failure(how: Failure['how'], code: Finding['code'], why: string, fix?: string): Failure {
  return { kind: 'failure', how, finding: { code, why, fix } }
}

export const TOO_LARGE = failure(
  'crashed',
  'output-too-large',
  `its output passed the limit of ${LIMITS.handlerOutputBytes / 2 ** 20} MB, so it was stopped and not read`,
)
