import { type ClassicOutcome, NO_OUTCOME } from '../../classic/index.ts'
import type { Fields } from '../../events/data.ts'
import { isUnjudged } from '../../events/unjudged.ts'
import { MANAGED_FIRST, raiseClassic, reasonOf, refuses, runManaged, runOthers, stopOf } from '../classic.ts'
import type { Conversation } from '../conversation.ts'
import type { Flight } from '../flight.ts'
import type { Ask, ToolUse } from '../host.ts'
import type { ToolOutcome } from '../outcomes.ts'
import { skipMods } from '../raise.ts'
import { textOf } from '../text.ts'
import { fromEnvelope, toEnvelope, toolFields } from './envelope.ts'
import { askPerson, check } from './permission.ts'
import { holdsBack, Screening } from './screening.ts'
import { type Answered, type Settled, throughMods } from './settled.ts'

/** The host's end of a call. */
export interface Executor {
  /** Runs the tool. `ask` is a question that it must first put to a person. */
  execute(input: Fields, flight: Flight, ask: string | undefined): Promise<Settled>
  readonly ask: Ask | undefined
  /** Leaves the question to `execute`, where that is not too late. */
  readonly asksItself?: boolean
}

/** An input that may run, once the question, if there is one, has been answered. */
interface Permit {
  readonly input: Fields
  readonly ask?: string
}

/** One tool call on its way through both kinds of hook. */
export class Pipeline {
  readonly #conversation: Conversation
  readonly #use: ToolUse
  readonly #executor: Executor
  readonly #screening: Screening
  /** What classic hooks other than the managed PreToolUse ones gave the model. Mods cannot drop it. */
  readonly #context: string[] = []
  #stop: string | undefined
  #updatedPermissions: readonly unknown[] | undefined
  #hasStarted = false
  /** The latest input that reached the tool, and how long the tool took. */
  #ran: { readonly input: Fields; readonly ms: number } | undefined

  constructor(conversation: Conversation, use: ToolUse, executor: Executor) {
    this.#conversation = conversation
    this.#use = use
    this.#executor = executor
    this.#screening = new Screening(conversation, toolFields(use))
  }

  /** The whole way. */
  async call(flight: Flight): Promise<ToolOutcome> {
    const { input, managed } = await this.#screening.judge(this.#use.input, flight)
    if (holdsBack(managed)) {
      skipMods(this.#conversation, 'tool.call', flight, MANAGED_FIRST)
      this.#screening.skipOthers(flight, MANAGED_FIRST)
      return this.#toOutcome(this.#heldBack(managed))
    }
    if (!this.#conversation.mods.hears('tool.call')) return this.callBeneathMods(input, flight)

    const use = { ...this.#use, input }
    let isReached = false
    const settled = await throughMods(
      this.#conversation,
      'tool.call',
      toEnvelope(use),
      flight,
      (e, below) => {
        isReached = true
        return this.#attempt(fromEnvelope(e, use), below)
      },
    )
    if (!isReached) this.#screening.skipOthers(flight, 'never reached: a mod answered tool.call first')
    return this.#review(settled, input, flight)
  }

  /** The way from the bottom of `tool.call`, for a call that has passed those hooks already. */
  async callBeneathMods(input: Fields, flight: Flight): Promise<ToolOutcome> {
    return this.#review(await this.#attempt(input, flight), input, flight)
  }

  async #attempt(given: Fields, flight: Flight): Promise<Settled> {
    const permit = await this.#permit(given, flight)
    if (!('input' in permit)) return permit
    const settled = await this.#run(permit, flight)
    return 'result' in settled ? this.#afterRun(settled, permit.input, flight) : settled
  }

  async #permit(given: Fields, flight: Flight): Promise<Permit | Settled> {
    const screened = await this.#screening.screen(given, flight)
    const { input, managed, outcome } = screened
    this.#context.push(...outcome.context.filter(text => !managed.context.includes(text)))
    // Only an ordinary hook's denial goes on to `tool.check`, where a mod may still lift it.
    if (holdsBack(managed) || !outcome.continue || outcome.decision === 'defer')
      return this.#heldBack(outcome)

    const { decision, reason } = await check(this.#conversation, { ...this.#use, input }, screened, flight)
    if (decision === 'allow') return { input }
    if (decision === 'ask') return this.#request(input, reason || `May ${this.#use.tool} run?`, flight)
    return { deny: reason || `${this.#use.tool} is not permitted.` }
  }

  /** Settles an `ask`: PermissionRequest hooks may answer it, and otherwise a person must. */
  async #request(input: Fields, text: string, flight: Flight): Promise<Permit | Settled> {
    const call = { ...this.#use, input }
    const fields = { ...toolFields({ ...call, id: undefined }), permission_suggestions: [] }
    const answer = await raiseClassic(this.#conversation, 'PermissionRequest', fields, flight)
    if (refuses(answer)) return this.#heldBack(answer)
    if (answer.decision === 'allow') {
      const permit = answer.updatedInput ? await this.#recheck(answer.updatedInput, flight) : { input }
      if ('input' in permit) this.#updatedPermissions = answer.updatedPermissions
      return permit
    }

    const { ask, asksItself } = this.#executor
    if (asksItself && !(await this.#mayBeRunByMod(call))) return { input, ask: text }
    const when = asksItself ? ' before a hook on tool.run hears it' : ''
    if (!ask) return { deny: `The call needs approval${when}, and there is nobody to ask: ${text}` }
    const reply = await askPerson(this.#conversation, ask, { kind: 'permission', text, call }, flight)
    return reply === true ? { input } : { deny: `The call was not approved: ${text}` }
  }

  /** A hook on `tool.run` may do the tool's work itself, so it must not be entered while a question is open. */
  async #mayBeRunByMod(call: ToolUse): Promise<boolean> {
    const { mods } = this.#conversation
    const question = { event: 'tool.run', input: toEnvelope(call) }
    return mods.hears('tool.run') && (await mods.command('mayMatch', question).catch(() => true)) === true
  }

  /** An approval that rewrites the input approves the rewrite, but cannot carry it past a denial. */
  async #recheck(rewritten: Fields, flight: Flight): Promise<Permit | Settled> {
    const { input, managed } = await this.#screening.judge(rewritten, flight)
    if (holdsBack(managed)) return this.#heldBack(managed)
    const hooks = { managed, outcome: NO_OUTCOME }
    const { decision, reason } = await check(this.#conversation, { ...this.#use, input }, hooks, flight)
    return decision === 'deny' ? { deny: reason || `${this.#use.tool} is not permitted.` } : { input }
  }

  async #run(permit: Permit, flight: Flight): Promise<Settled> {
    if (!this.#conversation.mods.hears('tool.run')) return this.#execute(permit, flight)
    const use = { ...this.#use, input: permit.input }
    let isReached = false
    return throughMods(this.#conversation, 'tool.run', toEnvelope(use), flight, (_e, below) => {
      if (isReached) return { deny: 'A permitted call runs only once.' }
      isReached = true
      return this.#execute(permit, below)
    })
  }

  async #execute({ input, ask }: Permit, flight: Flight): Promise<Settled> {
    this.#conversation.closing.throwIfAborted()
    // The caller, or a hook above, may have called it off while permission was being settled.
    flight.signal?.throwIfAborted()
    this.#hasStarted = true
    const start = performance.now()
    const settled = await this.#executor.execute(input, flight, ask)
    this.#ran = { input, ms: Math.round(performance.now() - start) }
    return settled
  }

  async #afterRun(answered: Answered, input: Fields, flight: Flight): Promise<Settled> {
    if (!answered.isError) {
      const fields = this.#fieldsAfter(input, { tool_response: answered.result })
      return this.#apply(await runOthers(this.#conversation, 'PostToolUse', fields, flight), answered)
    }
    const fields = this.#fieldsAfter(input, { error: textOf(answered.result), is_interrupt: false })
    const managed = await runManaged(this.#conversation, 'PostToolUseFailure', fields, flight)
    const others = await runOthers(this.#conversation, 'PostToolUseFailure', fields, flight)
    return this.#apply(others, this.#apply(managed, answered))
  }

  /** The managed PostToolUse hooks come last, so they also see a result that a mod made up. */
  async #review(settled: Settled, input: Fields, flight: Flight): Promise<ToolOutcome> {
    if (!('result' in settled)) return this.#toOutcome(settled)
    const fields = this.#fieldsAfter(this.#ran?.input ?? input, { tool_response: settled.result })
    const managed = await runManaged(this.#conversation, 'PostToolUse', fields, flight)
    return this.#toOutcome(this.#apply(managed, settled))
  }

  #fieldsAfter(input: Fields, own: Fields): Fields {
    return { ...toolFields({ ...this.#use, input }), ...own, duration_ms: this.#ran?.ms ?? 0 }
  }

  /** Takes in what hooks said after the tool. A block cannot undo the call, so its reason is feedback. */
  #apply(outcome: ClassicOutcome, answered: Answered): Answered {
    this.#stop ??= stopOf(outcome)
    if (outcome.blocked) this.#context.push(reasonOf(outcome))
    this.#context.push(...outcome.context)
    if (outcome.updatedOutput === null) return answered
    const { content: _replaced, ...rest } = answered
    return { ...rest, result: outcome.updatedOutput }
  }

  #heldBack(outcome: ClassicOutcome): Settled {
    this.#stop ??= stopOf(outcome)
    return refuses(outcome) ? { deny: reasonOf(outcome) } : { defer: true }
  }

  #toOutcome(settled: Settled): ToolOutcome {
    const context = [...this.#screening.managed.context, ...this.#context]
    const updatedPermissions = this.#updatedPermissions
    const extras = {
      ...(this.#stop && { stop: this.#stop }),
      ...(updatedPermissions && { updatedPermissions }),
    }
    if (!('result' in settled))
      return { ...this.#owningUp(settled), ...(context.length > 0 && { context }), ...extras }
    const { isEnd, ...answer } = settled
    return {
      ...answer,
      context: [...(answer.context ?? []), ...context],
      ...(isEnd && { stop: 'A hook on tool.run ended the turn.' }),
      ...extras,
    } as ToolOutcome
  }

  /** A model that read only that the hooks failed would run the tool a second time. */
  #owningUp<Refusal extends Settled>(settled: Refusal): Refusal {
    if (!this.#hasStarted || !('deny' in settled) || !isUnjudged(settled.deny)) return settled
    return { ...settled, deny: `${settled.deny}\nThe tool had already started, and may have done its work.` }
  }
}
