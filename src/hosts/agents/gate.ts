import type { Fields } from '../../events/data.ts'
import type { Ask } from '../../session/host.ts'
import type { RunTool, ToolCall } from '../../session/types.ts'
import { untilAborted } from '../../system/abort.ts'
import type { WrappedOutcome } from '../tools/wrap.ts'

type Start = (ask: Ask, signal: AbortSignal, run: RunTool) => Promise<WrappedOutcome>

interface Go {
  readonly run: RunTool | undefined
  readonly isApproved: () => boolean
}

/**
 * An SDK wants to know whether a call needs approval before it runs the tool, and only running the hooks can
 * tell. So they start at that point, and wait here, at their question or at the tool, until the SDK goes on.
 */
export class Gate {
  readonly call: ToolCall
  /** What a person must be asked first, or undefined once it is clear that nobody need be. */
  readonly question: Promise<string | undefined>
  readonly #outcome: Promise<WrappedOutcome>
  readonly #abort = new AbortController()
  #go!: (go: Go) => void

  constructor(call: ToolCall, start: Start) {
    this.call = call
    const going = new Promise<Go>(resolve => {
      this.#go = resolve
    })
    let tell!: (question?: string) => void
    this.question = new Promise(resolve => {
      tell = resolve
    })
    const ask: Ask = async ({ text }) => {
      tell(text)
      return (await going).isApproved()
    }
    const run: RunTool = async (input: Fields, context) => {
      tell()
      const go = await going
      if (!go.run) throw new Error('The agent did not run the tool.')
      return go.run(input, context)
    }
    this.#outcome = start(ask, this.#abort.signal, run)
    this.#outcome.then(
      () => tell(),
      () => tell(),
    )
  }

  /** Settles as `work` does. If `signal` aborts first, the hooks are stopped too. */
  async until<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
    try {
      return await (signal ? untilAborted(work, signal) : work)
    } catch (error) {
      this.#abort.abort(error)
      throw error
    }
  }

  /** Lets the hooks go on. Without `run`, they learn that the tool did not. */
  open(run?: RunTool, isApproved = (): boolean => false): Promise<WrappedOutcome> {
    this.#go({ run, isApproved })
    return this.#outcome
  }
}
