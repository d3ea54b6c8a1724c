import { once } from 'node:events'
import { setTimeout } from 'node:timers/promises'
import type { Fields } from '../../../events/data.ts'
import { fire } from '../../../session/rehearsal/fire.ts'
import type { Playground } from '../playground.ts'
import { MODEL_NAME, Script } from './script.ts'

/** Long enough to see what mods draw while a turn runs. */
const THINKING_MS = 400

/** Runs the scripted model's turns, one at a time. */
export class Turns {
  readonly script = new Script()
  isRunning = false
  readonly #playground: Playground
  #queue: Promise<unknown> = Promise.resolve()
  /** Aborted when the person lets a held turn end. */
  #hold: AbortController | undefined

  constructor(playground: Playground) {
    this.#playground = playground
  }

  get isHeld(): boolean {
    return this.#hold !== undefined
  }

  /** With `released`, the model answers only once that is aborted. */
  prompt(text: string, signal: AbortSignal, released?: AbortSignal): Promise<void> {
    const { transcript, runner } = this.#playground
    return this.#inTurn(text, 'composer', signal, async () => {
      const outcome = await runner.live.submitPrompt({ text, signal })
      if (outcome.drop !== undefined) return transcript.note(`Dropped: ${outcome.drop}`, 'bad')
      if (outcome.text !== text) transcript.note(`The model reads: ${outcome.text}`)
      transcript.noteExtras(outcome)
      await this.#answer(outcome.turnId, signal, released)
    })
  }

  /** A prompt whose turn lasts until `release`, so that tool calls can be part of it. */
  async hold(text: string, signal: AbortSignal): Promise<void> {
    if (this.#hold) throw new Error('A turn is open already. Finish it with :end.')
    const hold = new AbortController()
    this.#hold = hold
    await this.prompt(text, signal, hold.signal).finally(() => {
      if (this.#hold === hold) this.#hold = undefined
    })
  }

  release(): void {
    if (!this.#hold) throw new Error('No turn is open. Start one with :turn.')
    this.#hold.abort()
    this.#hold = undefined
  }

  /** Answers a prompt that a hook submitted. */
  wake(text: string, signal: AbortSignal): Promise<void> {
    return this.#inTurn(text, 'plugin', signal, () => this.#answer(undefined, signal))
  }

  #inTurn(text: string, kind: string, signal: AbortSignal, work: () => Promise<void>): Promise<void> {
    const turn = this.#queue.then(async () => {
      signal.throwIfAborted()
      this.isRunning = true
      this.#playground.transcript.addSite('UserMessage', { text, origin: { kind }, isExpanded: false })
      await work().finally(() => {
        this.isRunning = false
      })
    })
    this.#queue = turn.catch(() => {})
    return turn
  }

  async #answer(turnId: string | undefined, signal: AbortSignal, released?: AbortSignal): Promise<void> {
    const { transcript, runner } = this.#playground
    const session = runner.live
    const startedAt = performance.now()
    try {
      if (released && !released.aborted) await once(released, 'abort', { signal })
      let index = 0
      while (await this.#reply(turnId, index, signal)) index++
    } catch (error) {
      if (signal.aborted) await session.finishTurn({ reason: 'aborted' })
      throw error
    }
    transcript.addSite('TurnDuration', {
      word: 'Worked',
      durationMs: Math.round(performance.now() - startedAt),
    })
    const { startedAt: _, ...measures } = this.script.usage
    const changed = ['context', 'rateLimits', 'cost']
    await fire(session, 'session.measure', { ...measures, changed }, undefined, signal)
  }

  /** Gives whether a Stop hook sent the model back. */
  async #reply(turnId: string | undefined, index: number, signal: AbortSignal): Promise<boolean> {
    const { transcript, runner } = this.#playground
    await setTimeout(THINKING_MS, undefined, { signal })
    const answer = turnId ? await this.#step(turnId, index, signal) : this.script.reply
    transcript.addSite('AssistantMessage', { text: answer, isFirstOfReply: true })
    const end = await runner.live.finishTurn({ answer, usage: this.script.stepUsage, signal })
    if (end.continueWith !== undefined) {
      transcript.note(`Sent back: ${end.continueWith}`, 'unsure')
      return true
    }
    if (end.text !== answer) transcript.note(end.text)
    transcript.noteExtras(end)
    return false
  }

  async #step(turnId: string, index: number, signal: AbortSignal): Promise<string> {
    const input = { turnId, index, messageCount: 2 * index + 1, model: MODEL_NAME }
    const step = this.#playground.runner.live.stream('turn.step', input, {
      core: e => this.script.step(e),
      signal,
    })
    let answer = ''
    for await (const chunk of step as AsyncIterable<Fields>) if (chunk.kind === 'text') answer += chunk.text
    return answer
  }
}
