import { setTimeout as delay } from 'node:timers/promises'
import { MAX_TIMER_MS } from '../events/limits.ts'
import type { Answers } from './answers.ts'

/** A timer's function stays in the sandbox, so here `after` and each period of `every` are one wait. */
export const CLOCK_ANSWERS: Answers = {
  'clock.now': () => Date.now(),
  'clock.sleep': ({ ms }, { signal }) => wait(ms, { signal, ref: true }),
  'clock.after': ({ ms }, { signal }) => wait(ms, { signal, ref: false }),
  'clock.every': ({ ms }, { signal }) => wait(ms, { signal, ref: false }),
}

async function wait(ms: number, options: { signal: AbortSignal; ref: boolean }): Promise<void> {
  if (!(ms >= 0)) throw new Error(`A wait must be 0 ms or more, but it is ${ms}.`)
  let left = ms
  do {
    await delay(Math.min(left, MAX_TIMER_MS), undefined, options)
    left -= MAX_TIMER_MS
  } while (left > 0)
}
