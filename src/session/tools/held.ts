import { type Fields, messageOf } from '../../events/data.ts'
import { untilAborted } from '../../system/abort.ts'
import type { Conversation } from '../conversation.ts'
import type { HeldTool, ToolOutcome } from '../outcomes.ts'
import type { ToolCall } from '../types.ts'
import { callTool } from './call.ts'
import type { Executor } from './pipeline.ts'
import type { Settled } from './settled.ts'

/** `callTool` with a tool that only waits: it hands the caller the input, and the means to settle it. */
export function beginTool(
  conversation: Conversation,
  call: ToolCall<object>,
): Promise<ToolOutcome | HeldTool> {
  return new Promise((deliver, reject) => {
    let isHeld = false
    const execute: Executor['execute'] = async (input, flight, ask) => {
      if (isHeld) return { deny: 'This host runs a tool only once for each call.' }
      isHeld = true
      const settled = new Promise<Settled>(settle => deliver(hold(input, ask, settle, () => outcome)))
      return untilAborted(settled, conversation.hostContext(flight).signal)
    }
    const asker = { ask: call.ask ?? conversation.host.ask, asksItself: call.ask === undefined }
    const outcome = callTool(conversation, call, { execute, ...asker })
    outcome.then(deliver, reject)
  })
}

/** The first of the three methods to be called decides, and each resolves to the same outcome. */
function hold(
  input: Fields,
  ask: string | undefined,
  settle: (settled: Settled) => void,
  outcome: () => Promise<ToolOutcome>,
): HeldTool {
  function release<Result>(settled: Settled): Promise<ToolOutcome<Result>> {
    settle(settled)
    return outcome() as Promise<ToolOutcome<Result>>
  }
  return {
    input,
    ask,
    finish: result => release({ result }),
    fail: error => release({ result: messageOf(error), isError: true }),
    cancel: (reason = 'The call was cancelled.') => release({ deny: reason }),
  }
}
