import type { Fields } from '../../../events/data.ts'
import { describeProblem, type Problem } from '../../../events/problem.ts'
import type { Component } from '../../../ui/tree/components.ts'
import { shorten } from '../../record/brief.ts'

export type Tone = 'quiet' | 'bad' | 'unsure'

export type Entry =
  /** A row that mods may draw. */
  | { readonly kind: 'site'; readonly component: Component; readonly requestId: string; props: Fields }
  | { readonly kind: 'note'; readonly tone: Tone; readonly text: string }
  | { readonly kind: 'problem'; readonly problem: Problem }
  | { readonly kind: 'typed'; readonly text: string }
  | { readonly kind: 'welcome' | 'help' }

const MOST_KEPT = 200
const LONGEST_NOTE = 2000

/** What has happened in the session, as a person would see it. */
export class Transcript {
  readonly entries: Entry[] = [{ kind: 'welcome' }]
  /** How many rows it is scrolled back from its end. */
  scrollback = 0
  #sites = 0
  readonly #onChange: () => void

  constructor(onChange: () => void) {
    this.#onChange = onChange
  }

  add<Added extends Entry>(entry: Added): Added {
    if (this.entries.push(entry) > MOST_KEPT) this.entries.shift()
    this.#onChange()
    return entry
  }

  addSite(component: Component, props: Fields, requestId = `row-${++this.#sites}`): Entry & { kind: 'site' } {
    return this.add({ kind: 'site', component, requestId, props })
  }

  note(text: string, tone: Tone = 'quiet'): void {
    this.add({ kind: 'note', tone, text: shorten(text, LONGEST_NOTE) })
  }

  /** What any outcome may carry beside its own result. */
  noteExtras({ context = [], stop }: { context?: readonly string[]; stop?: string }): void {
    for (const text of context) this.note(`For the model: ${text}`)
    if (stop !== undefined) this.note(`Stopped: ${stop}`, 'bad')
  }

  /** A hook that fails at every frame is told of once, until something else happens. */
  report(problem: Problem): void {
    const recent = this.entries.slice(this.entries.findLastIndex(({ kind }) => kind !== 'problem') + 1)
    const line = describeProblem(problem)
    if (!recent.some(entry => entry.kind === 'problem' && describeProblem(entry.problem) === line))
      this.add({ kind: 'problem', problem })
  }
}
