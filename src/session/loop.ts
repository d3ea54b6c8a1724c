import { randomUUID } from 'node:crypto'
import type { Fields } from '../events/data.ts'
import type { Transcript } from './transcript.ts'

export interface Turn {
  readonly id: string
  readonly startedAt: number
  /** Stop hooks have already sent the model back in this turn. */
  isContinued: boolean
  /** How often they did since the last tool call. */
  continuations: number
  /** A hook has ended the turn, so Stop hooks cannot prolong it. */
  isStopped: boolean
}

/** One model's loop of turns and tool calls: the main conversation's, or a subagent's. */
export class Loop {
  readonly transcript: Transcript
  readonly agent: { readonly id: string; readonly type: string } | undefined
  /** The calls since the last batch, as PostToolBatch lists them. */
  batch: Fields[] = []
  turn: Turn | undefined

  constructor(transcript: Transcript, agent?: Loop['agent']) {
    this.transcript = transcript
    this.agent = agent
  }

  beginTurn(): Turn {
    this.batch = []
    const startedAt = performance.now()
    this.turn = { id: randomUUID(), startedAt, isContinued: false, continuations: 0, isStopped: false }
    return this.turn
  }
}
