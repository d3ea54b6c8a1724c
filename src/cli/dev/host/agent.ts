import { setImmediate } from 'node:timers/promises'
import { type Fields, messageOf } from '../../../events/data.ts'
import { nearMiss } from '../../../events/near-miss.ts'
import type { HookPrompt } from '../../../session/host.ts'
import { fire } from '../../../session/rehearsal/fire.ts'
import { toolResult } from '../../../session/rehearsal/stand-ins.ts'
import { toolUseOf } from '../../../session/tools/envelope.ts'
import { brief } from '../../record/brief.ts'
import type { Playground } from '../playground.ts'
import { type Line, parseLine } from '../prompt/line.ts'
import { runRealTool } from './real-tools.ts'

/** Plays the agent: it does what a line asks, and tells the transcript. */
export class Agent {
  /** How many lines and turns are under way. */
  running = 0
  readonly #playground: Playground
  #interruption = new AbortController()
  #calls = 0

  constructor(playground: Playground) {
    this.#playground = playground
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
    void this.#work(signal => this.#playground.turns.wake(text, signal))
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
      const hasRow =
        line?.kind === 'prompt' ||
        line?.kind === 'turn' ||
        (line?.kind === 'event' && line.event === 'tool.call')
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
    const { transcript, runner, turns } = this.#playground
    switch (line.kind) {
      case 'prompt':
        return turns.prompt(line.text, signal)
      case 'turn':
        return turns.hold(line.text, signal)
      case 'end':
        return turns.release()
      case 'command':
        return this.#command(line.name, line.args, signal)
      case 'event': {
        if (line.event === 'tool.call') return this.#callTool(line.input, line.result, signal)
        const outcome = await fire(runner.live, line.event, line.input, line.result, signal)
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
        turns.script.reply = line.text
        return transcript.note(`The model now says: ${turns.script.reply}`)
      case 'help':
        return transcript.add({ kind: 'help' })
      case 'restart':
        return runner.restart()
      case 'quit':
        return this.#playground.quit(0)
    }
  }

  async #command(name: string, args: string, signal: AbortSignal): Promise<void> {
    const { transcript, runner, size } = this.#playground
    const presentation = { isFullscreen: true, columns: size.columns }
    const outcome = await runner.live.runCommand(name, args, { signal, presentation }).catch(error => {
      const meant = nearMiss(
        name,
        runner.commands.map(command => command.name),
      )
      throw meant && meant !== name ? new Error(`${messageOf(error)} Did you mean /${meant}?`) : error
    })
    const { text, exitCode } = outcome
    if (text) transcript.addSite('CommandOutput', { command: name, args, text, isErrored: Boolean(exitCode) })
    transcript.noteExtras(outcome)
  }

  async #callTool(e: Fields, result: unknown, signal: AbortSignal): Promise<void> {
    const { transcript, runner } = this.#playground
    const session = runner.live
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
      transcript.noteExtras(outcome)
    } catch (error) {
      row.props = { ...shown, isRunning: false, isErrored: true, isInterrupted: signal.aborted }
      throw error
    }
    if (this.#playground.turns.isHeld) transcript.noteExtras(await session.finishToolBatch({ signal }))
  }
}
