import vm from 'node:vm'
import { isFields } from '../../events/data.ts'

const SLOT = 'hookchainLimitedWork'
const RUN_SLOT = new vm.Script(`${SLOT}()`, { filename: 'hookchain:time-limit' })

/** Runs `work`, and returns false if it had to be cut off. No `catch` or `finally` inside it runs then. */
export function runWithin(ms: number, work: () => void): boolean {
  Reflect.set(globalThis, SLOT, work)
  try {
    RUN_SLOT.runInThisContext({ timeout: Math.ceil(ms), displayErrors: false })
    return true
  } catch (error) {
    if (isFields(error) && error.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return false
    throw error
  }
}
