import { setImmediate, setTimeout } from 'node:timers/promises'
import { type Fields, messageOf } from '../../../events/data.ts'
import { nearMiss } from '../../../events/near-miss.ts'
import type { HookPrompt } from '../../../session/host.ts'
import { fire } from '../../../session/rehearsal/fire.ts'
import { toolResult } from '../../../session/rehearsal/stand-ins.ts'
import { toolUseOf } from '../../../session/tools/envelope.ts'
import type { Session } from '../../../session/types.ts'
import { brief } from '../../record/brief.ts'
import type { Playground } from '../playground.ts'
import { type Line, parseLine } from '../prompt/line.ts'
import { runRealTool } from './real-tools.ts'
import { MODEL_NAME, Script } from './script.ts'

/** Long enough to see what mods draw while a turn runs. */
const THINKING_MS = 400

/** Plays the agent: it does what a line asks, and tells the transcript. */
export class Agent {
  readonly script = new Script()
  /** How many lines and turns are under way. */
  running = 0
  isInTurn = false
  readonly #playground: Playground
  #interruption = new AbortController()
  #turns: Promise<unknown> = Promise.resolve()
  #calls = 0

  constructor(playground: Playground) {
    this.#playground = playground
  }

  get #session(): Session {
    const { session } = this.#playground.runner
    if (!session) throw new Error('No session is running. It starts once the plugin loads.')
    return session
  }

  submit(typed: string): void {
    const { transcript, runner } = this.#playground
    transcript.scrollback = 0
    void this.#work(async signal => {
      await runner.ready
      await this.#perform(this.#read(typed), signal)
    })
  }

  /** Answers a prompt that a hook submitted. */
  wake({ text }: HookPrompt): void {
    void this.#work(signal =>
      this.#inTurn(signal, () => {
        this.#showPrompt(text, 'plugin')
        return this.#answer(undefined, signal)
      }),
    )
  }

  interrupt(): void {
    this.#interruption.abort()
    this.#interruption = new AbortController()
  }

  runTool(tool: string, input: Fields, signal: AbortSignal): unknown {
    const { hasRealTools, cwd } = this.#playground.setup
    return hasRealTools ? runRealTool(tool, input, cwd, signal) : toolResult(tool)
  }

  /** Shows the line too, unless it gets a row of its own. */
  #read(typed: string): Line {
    const { transcript, runner, setup } = this.#playground
    let line: Line | undefined
    try {
      line = parseLine(typed, { cwd: setup.cwd, tools: runner.tools.map(({ name }) => name) })
      return line
    } finally {
      const hasRow = line?.kind === 'prompt' || (line?.kind === 'event' && line.event === 'tool.call')
      if (!hasRow) transcript.add({ kind: 'typed', text: typed })
    }
  }

  async #work(work: (signal: AbortSignal) => Promise<unknown>): Promise<void> {
    const { signal } = this.#interruption
    this.running++
    this.#playground.changed()
    try {
      await work(signal)
    } catch (error) {
      this.#playground.transcript.note(signal.aborted ? 'Interrupted.' : messageOf(error), 'bad')
    }
    this.running--
    this.#playground.changed()
  }

  async #perform(line: Line, signal: AbortSignal): Promise<unknown> {
    const { transcript, runner } = this.#playground
    switch (line.kind) {
      case 'prompt':
        return this.#inTurn(signal, () => this.#prompt(line.text, signal))
      case 'command':
        return this.#command(line.name, line.args, signal)
      case 'event': {
        if (line.event === 'tool.call') return this.#callTool(line.input, line.result, signal)
        const outcome = await fire(this.#session, line.event, line.input, line.result, signal)
        return transcript.note(brief(outcome, 300))
      }
      case 'repeat':
        for (let round = 0; round < line.times; round++) {
          await this.#perform(line.line, signal)
          // An event that no hook is on never waits, and the keys must still be heard.
          await setImmediate(undefined, { signal })
        }
        return transcript.note(`Ran it ${line.times} times.`)
      case 'reply':
        this.script.reply = line.text
        return transcript.note(`The model now says: ${this.script.reply}`)
      case 'help':
        return transcript.add({ kind: 'help' })
      case 'restart':
        return runner.restart()
      case 'quit':
        return this.#playground.quit(0)
    }
  }

  /** One turn at a time. */
  #inTurn(signal: AbortSignal, work: () => Promise<void>): Promise<void> {
    const turn = this.#turns.then(async () => {
      signal.throwIfAborted()
      this.isInTurn = true
      try {
        await work()
      } finally {
        this.isInTurn = false
      }
    })
    this.#turns = turn.catch(() => {})
    return turn
  }

  async #prompt(text: string, signal: AbortSignal): Promise<void> {
    const { transcript } = this.#playground
    this.#showPrompt(text, 'composer')
    const outcome = await this.#session.submitPrompt({ text, signal })
    if (outcome.drop !== undefined) return transcript.note(`Dropped: ${outcome.drop}`, 'bad')
    if (outcome.text !== text) transcript.note(`The model reads: ${outcome.text}`)
    this.#showExtras(outcome)
    await this.#answer(outcome.turnId, signal)
  }

  async #answer(turnId: string | undefined, signal: AbortSignal): Promise<void> {
    const { transcript } = this.#playground
    const session = this.#session
    try {
      for (let index = 0; ; index++) {
        await setTimeout(THINKING_MS, undefined, { signal })
        const answer = turnId ? await this.#step(turnId, index, signal) : this.script.reply
        transcript.addSite('AssistantMessage', { text: answer, isFirstOfReply: true })
        const end = await session.finishTurn({ answer, signal })
        if (end.continueWith !== undefined) {
          transcript.note(`Sent back: ${end.continueWith}`, 'unsure')
          continue
        }
        if (end.text !== answer) transcript.note(end.text)
        this.#showExtras(end)
        break
      }
    } catch (error) {
      if (signal.aborted) await session.finishTurn({ reason: 'aborted' })
      throw error
    }
    const { startedAt: _, ...measures } = this.script.usage
    await fire(session, 'session.measure', { ...measures, changed: ['context', 'cost'] }, undefined, signal)
  }

  async #step(turnId: string, index: number, signal: AbortSignal): Promise<string> {
    const input = { turnId, index, messageCount: 2 * index + 1, model: MODEL_NAME }
    const step = this.#session.stream('turn.step', input, { core: e => this.script.step(e), signal })
    let answer = ''
    for await (const chunk of step as AsyncIterable<Fields>) if (chunk.kind === 'text') answer += chunk.text
    return answer
  }

  async #command(name: string, args: string, signal: AbortSignal): Promise<void> {
    const { transcript, runner, size } = this.#playground
    const presentation = { isFullscreen: true, columns: size.columns }
    const outcome = await this.#session.runCommand(name, args, { signal, presentation }).catch(error => {
      const meant = nearMiss(
        name,
        runner.commands.map(command => command.name),
      )
      throw meant && meant !== name ? new Error(`${messageOf(error)} Did you mean /${meant}?`) : error
    })
    const { text, exitCode } = outcome
    if (text) transcript.addSite('CommandOutput', { command: name, args, text, isErrored: Boolean(exitCode) })
    this.#showExtras(outcome)
  }

  async #callTool(e: Fields, result: unknown, signal: AbortSignal): Promise<void> {
    const { transcript, runner } = this.#playground
    const session = this.#session
    const { tool, input, agentId } = toolUseOf(e)
    const id = `toolu_dev_${++this.#calls}`
    const shown = { tool_use_id: id, tool, input, isErrored: false, isInterrupted: false }
    const row = transcript.addSite('ToolUse', { ...shown, isRunning: true }, id)
    const isMods = runner.tools.some(({ name }) => name === tool) && result === undefined
    const run = (left: Fields, context: { signal: AbortSignal }): unknown =>
      result ?? this.runTool(tool, left, context.signal)
    try {
      const outcome = await session.callTool({ tool, input, id, agentId, signal }, isMods ? undefined : run)
      const isErrored = outcome.deny !== undefined || outcome.isError === true
      const output = outcome.deny ?? (outcome.defer ? 'Deferred.' : outcome.result)
      row.props = { ...shown, isRunning: false, isErrored, output }
      transcript.addSite('ToolResult', { tool_use_id: id, tool, output, isErrored }, id)
      this.#showExtras(outcome)
    } catch (error) {
      row.props = { ...shown, isRunning: false, isErrored: true, isInterrupted: signal.aborted }
      throw error
    }
  }

  #showPrompt(text: string, kind: string): void {
    this.#playground.transcript.addSite('UserMessage', { text, origin: { kind }, isExpanded: false })
  }

  #showExtras({ context = [], stop }: { context?: readonly string[]; stop?: string }): void {
    const { transcript } = this.#playground
    for (const text of context) transcript.note(`For the model: ${text}`)
    if (stop !== undefined) transcript.note(`Stopped: ${stop}`, 'bad')
  }
}
