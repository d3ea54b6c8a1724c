import type { Session } from '../../session/types.ts'
import { NO_RESULT } from '../audit/format.ts'
import { beginHostTool, type HeldHostTool, type HostCall, type HostOutcome, refusal } from '../tools/hold.ts'
import type { Agent } from './agents/agent.ts'

export interface BridgedCall extends HostCall {
  /** The call that this one runs inside, which gets no event of its own afterwards. */
  readonly parentId?: string | undefined
}

export interface Waiting {
  readonly call: BridgedCall
  readonly held: HeldHostTool
}

/** What the model should read in place of the tool's own result, if anything, and beside it. */
export interface Review extends Pick<HostOutcome, 'context' | 'stop'> {
  readonly replacement: string | undefined
}

const UNJUDGED =
  'The tool ran, but hookchain withheld its result: the hooks that let the call through are no longer waiting to see it. Check what the call did before you repeat it.'

/** The chains that wait between an agent's before and after events. */
export class ToolCalls {
  readonly #session: Session
  readonly #agent: Agent
  readonly #waiting = new Set<Waiting>()
  /** Why the turn is over. Codex goes on after a hook has said so, and then no further call may run. */
  #stop: string | undefined

  constructor(session: Session, agent: Agent) {
    this.#session = session
    this.#agent = agent
  }

  /**
   * Resolves to the held call, or to a refusal: the only way to keep these agents from running a tool.
   * `object` gives the reason why the agent cannot run the call as the hooks left it, if there is one.
   */
  async begin(
    call: BridgedCall,
    object: (held: HeldHostTool) => string | undefined | Promise<string | undefined>,
  ): Promise<HeldHostTool | HostOutcome> {
    if (this.#stop !== undefined) return { ...refusal(this.#stop), stop: this.#stop }
    const answer = await beginHostTool(this.#session, this.#agent.tools, call)
    if (!('finish' in answer)) return this.#refuse(call, answer)
    const objection = await object(answer)
    if (objection !== undefined) return this.#refuse(call, await answer.cancel(objection))
    this.#waiting.add({ call, held: answer })
    return answer
  }

  /** The newest waiting call that `fits`. An older twin is one that the agent itself refused to run. */
  find(fits: (waiting: Waiting) => boolean): Waiting | undefined {
    return [...this.#waiting].findLast(fits)
  }

  async finish(waiting: Waiting | undefined, text: string, isError: boolean): Promise<Review> {
    if (!waiting) return { replacement: UNJUDGED, context: [], stop: undefined }
    this.#waiting.delete(waiting)
    const own = await waiting.held.finish(text, isError)
    const parent = this.#takeParent(waiting.call)
    const outer = await (own.isRefused ? parent?.cancel(own.text) : parent?.finish(own.text, own.isError))
    const last = outer ?? own
    const stop = own.stop ?? outer?.stop
    this.#stop ??= stop
    const isChanged = last.text !== text || last.isRefused || (last.isError && !isError)
    return {
      replacement: isChanged ? last.text || '(A hook left no output.)' : undefined,
      context: [...own.context, ...(outer?.context ?? [])],
      stop,
    }
  }

  /** Releases one agent's chains. No after event follows a call that failed early, was not approved or still runs. */
  async cancelAll(agentId: string | undefined): Promise<void> {
    const own = [...this.#waiting].filter(({ call }) => call.agentId === agentId)
    for (const waiting of own) this.#waiting.delete(waiting)
    await Promise.allSettled(own.map(({ held }) => held.cancel(NO_RESULT)))
  }

  /** A new prompt lifts an earlier stop. */
  resume(): void {
    this.#stop = undefined
  }

  async #refuse(call: BridgedCall, outcome: HostOutcome): Promise<HostOutcome> {
    this.#stop ??= outcome.stop
    await this.#takeParent(call)?.cancel(outcome.text)
    const text = outcome.isRefused
      ? outcome.text.trim() || 'A hook refused the call.'
      : `A hook answered in place of the tool, which did not run. The result is:\n${outcome.text}`
    return { ...outcome, text: [text, ...outcome.context].join('\n\n') }
  }

  #takeParent({ parentId }: BridgedCall): HeldHostTool | undefined {
    const parent = parentId === undefined ? undefined : this.find(({ call }) => call.id === parentId)
    if (parent) this.#waiting.delete(parent)
    return parent?.held
  }
}
