import type { Fields } from '../../../events/data.ts'
import type { Model } from '../../../events/model.ts'
import type { Usage } from '../../../events/types/records.ts'

export const MODEL_NAME = 'scripted'
const USUAL_REPLY = 'This is a scripted reply. Set another with `:reply TEXT`.'
const WINDOW_TOKENS = 200_000
const FIRST_TOKENS = 16_000
const TOKENS_A_STEP = 8000
const USD_A_STEP = 0.04
const HOUR_MS = 60 * 60 * 1000
const LIMITS = [
  { kind: 'five_hour', percentAStep: 10, hoursLeft: 3 },
  { kind: 'seven_day', percentAStep: 3, hoursLeft: 100 },
]

/** Stands in for the model. Its usage is made up, and grows with each step so that meters move. */
export class Script {
  #reply = USUAL_REPLY
  #steps = 0
  readonly #startedAt = Date.now()

  get reply(): string {
    return this.#reply
  }

  set reply(text: string) {
    this.#reply = text || USUAL_REPLY
  }

  get usage(): Fields {
    const tokens = Math.min(WINDOW_TOKENS, FIRST_TOKENS + this.#steps * TOKENS_A_STEP)
    return {
      startedAt: this.#startedAt,
      context: { tokens, window: WINDOW_TOKENS, percent: Math.round((100 * tokens) / WINDOW_TOKENS) },
      rateLimits: LIMITS.map(({ kind, percentAStep, hoursLeft }) => ({
        kind,
        percentUsed: Math.min(100, (this.#steps + 1) * percentAStep),
        resetsAt: new Date(this.#startedAt + hoursLeft * HOUR_MS).toISOString(),
      })),
      cost: { usd: this.#steps * USD_A_STEP },
    }
  }

  get stepUsage(): Usage {
    return {
      model: MODEL_NAME,
      input_tokens: TOKENS_A_STEP,
      output_tokens: this.#reply.length,
      cache_read_input_tokens: FIRST_TOKENS,
      cache_creation_input_tokens: 0,
    }
  }

  /** A `prompt` handler, which asks for a ruling, is told that all is well until `:reply` says otherwise. */
  readonly model: Model = async ({ schema }) => {
    const text = schema && this.#reply === USUAL_REPLY ? '{"ok":true}' : this.#reply
    return { content: [{ type: 'text', text }], model: MODEL_NAME }
  }

  /** The bottom of `turn.step`. */
  async *step({ turnId, index }: Fields): AsyncGenerator<Fields, Fields> {
    this.#steps++
    const answer = this.#reply
    const usage = this.stepUsage
    yield { kind: 'text', index: 0, text: answer }
    yield { kind: 'stop', stopReason: 'end_turn', usage }
    return { turnId, index, answer, toolUses: [], stopReason: 'end_turn', usage }
  }
}
