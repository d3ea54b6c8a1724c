import { isDeepStrictEqual } from 'node:util'
import type { Ask } from '../../session/host.ts'
import type { RunTool, Session, ToolCall } from '../../session/types.ts'
import type { ToolTable } from '../tools/mapping.ts'
import { refused, type WrappedOutcome, wrapHostTool } from '../tools/wrap.ts'
import { Gate } from './gate.ts'

export interface AgentCall extends ToolCall {
  readonly id: string
}

/** The tool calls of one conversation in an agent library, each in its two steps: may it run, and run it. */
export class Calls {
  /** Why a hook wants the turn to end. No tool runs while it is set. */
  stop: string | undefined
  readonly #session: Session
  readonly #table: ToolTable
  readonly #gates = new Map<string, Gate>()

  constructor(session: Session, table: ToolTable) {
    this.#session = session
    this.#table = table
  }

  /** Starts the hooks on a call. Resolves to the question that a person must answer first, if there is one. */
  async question(call: AgentCall): Promise<string | undefined> {
    if (this.stop !== undefined) return undefined
    const gate =
      this.#take(call) ??
      new Gate(call, (ask, signal, run) => this.#wrap({ ...call, ask: once(ask), signal }, run))
    this.#gates.set(call.id, gate)
    return gate.until(gate.question, call.signal)
  }

  isWaiting(id: string): boolean {
    return this.#gates.has(id)
  }

  /**
   * Takes the call the rest of the way, or all of it if its hooks have not started, as when another process
   * put the question. `isApproved` tells whether a person approved this very call. Finding that out can be slow.
   */
  async run(call: AgentCall, run: RunTool, isApproved: () => boolean): Promise<WrappedOutcome> {
    call.signal?.throwIfAborted()
    if (this.stop !== undefined) return refused(`The turn is ending: ${this.stop}`)
    const gate = this.#take(call)
    if (gate) return gate.until(gate.open(run, isApproved), call.signal)
    return this.#wrap(isApproved() ? { ...call, ask: once(() => true) } : call, run)
  }

  /** Ends the chains of the calls that the SDK has moved past, such as those that a person turned down. */
  async release(): Promise<void> {
    const gates = [...this.#gates.values()]
    this.#gates.clear()
    await Promise.allSettled(gates.map(gate => gate.open()))
  }

  #take({ id, tool, input }: AgentCall): Gate | undefined {
    const gate = this.#gates.get(id)
    this.#gates.delete(id)
    if (!gate || (gate.call.tool === tool && isDeepStrictEqual(gate.call.input, input))) return gate
    // The history came back with another call under this id. The verdict on the first says nothing of it.
    void gate.open()
    return undefined
  }

  async #wrap(call: ToolCall, run: RunTool): Promise<WrappedOutcome> {
    const outcome = await wrapHostTool(this.#session, this.#table, call, run)
    this.stop ??= outcome.stop
    return outcome
  }
}

/** The SDK puts one question for each call, so its answer settles that question and no other. */
function once(ask: Ask): Ask {
  let first: string | undefined
  return (question, context) => {
    first ??= question.text
    return first === question.text && ask(question, context)
  }
}
