import { EventEmitter } from 'node:events'
import { messageOf } from '../../events/data.ts'
import type { Session } from '../../session/types.ts'
import { Agent } from './host/agent.ts'
import { Runner } from './host/runner.ts'
import type { Setup } from './host/setup.ts'
import { Turns } from './host/turns.ts'
import { Composer } from './prompt/composer.ts'
import { Dispatches } from './state/dispatches.ts'
import { Notices } from './state/notices.ts'
import { Questions } from './state/questions.ts'
import { Sites } from './state/sites.ts'
import { Transcript } from './state/transcript.ts'

/** All that the playground knows. The screen is drawn from it, and keys act on it. */
export class Playground extends EventEmitter<{ change: []; quit: [code: number] }> {
  size = { columns: 80, rows: 24 }
  colorDepth = 1
  /** The list of dispatches has the keyboard, unless a mod's site or a question has. */
  isBrowsing = false
  readonly changed = (): void => void this.emit('change')
  readonly transcript = new Transcript(this.changed)
  readonly notices = new Notices(this.changed)
  readonly questions = new Questions(this.changed)
  readonly dispatches = new Dispatches()
  readonly sites = new Sites(this)
  readonly turns = new Turns(this)
  readonly agent = new Agent(this)
  readonly runner: Runner
  readonly composer: Composer

  constructor(readonly setup: Setup) {
    super()
    this.runner = new Runner(this)
    this.composer = new Composer(
      () => {
        const { commands, tools, hooks } = this.runner
        return { cwd: setup.cwd, commands, tools, hooked: hooks.map(({ event }) => event) }
      },
      line => this.agent.submit(line),
    )
  }

  /** What has the keyboard. */
  get focus(): 'question' | 'site' | 'dispatches' | 'prompt' {
    if (this.questions.current) return 'question'
    if (this.runner.session?.ui.keyboard !== undefined) return 'site'
    return this.isBrowsing ? 'dispatches' : 'prompt'
  }

  /** Follows what the mods of a new session open and place. */
  attach({ ui }: Session): void {
    let placed = 0
    let opened: readonly string[] = []
    const follow = (): void => {
      for (const { requestId } of ui.placed.slice(placed)) this.transcript.addSite('Placed', {}, requestId)
      placed = ui.placed.length
      const isNew = ui.panes.some(({ id }) => id === ui.keyboard && !opened.includes(id))
      opened = ui.panes.map(({ id }) => id)
      // A pane that opens does not take the keys from a line that is half typed.
      if (isNew && this.composer.draft.text) void this.attempt(ui.giveKeyboard())
      else if (ui.keyboard !== undefined) this.isBrowsing = false
      this.changed()
    }
    ui.onChange(follow)
    follow()
  }

  /** Waits for something that the person set off, and tells them if it fails. */
  async attempt(work: unknown): Promise<void> {
    try {
      await work
    } catch (error) {
      this.transcript.note(messageOf(error), 'bad')
    }
    this.changed()
  }

  quit(code: number): void {
    this.emit('quit', code)
  }

  close(): Promise<void> {
    this.agent.interrupt()
    return this.runner.close()
  }
}
