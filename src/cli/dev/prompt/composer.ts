import type { KeyPress } from '../../../events/types/records.ts'
import type { Draft } from '../../../ui/terminal/index.ts'
import { chordOf, draftOf, EMPTY, edit, insert } from '../input/editing.ts'
import { type Completion, complete, type Offers } from './complete.ts'

const MOST_REMEMBERED = 200

/** The prompt line: its text, its history and its completions. */
export class Composer {
  draft = EMPTY
  /** What a mod suggests for an empty prompt. */
  suggestion = ''
  completions: readonly Completion[] = []
  /** Which completion Tab takes. */
  choice = 0
  readonly #history: string[] = []
  /** How far back in the history the line is from. */
  #depth = 0
  #unsent = EMPTY
  readonly #offers: () => Offers
  readonly #submit: (line: string) => void

  constructor(offers: () => Offers, submit: (line: string) => void) {
    this.#offers = offers
    this.#submit = submit
  }

  set(draft: Draft): void {
    this.draft = draft
    this.choice = 0
    this.completions = draft.cursor === draft.text.length ? complete(draft.text, this.#offers()) : []
  }

  /** Gives whether the key was of use. */
  press(press: KeyPress): boolean {
    const chord = chordOf(press)
    if (this.completions.length > 0 && this.#choose(chord)) return true
    if (chord === 'return') this.#send()
    else if (chord === 'up' || chord === 'down') this.#recall(chord === 'up' ? 1 : -1)
    else if (chord === 'right' && !this.draft.text) this.set(draftOf(this.suggestion))
    else {
      const edited = edit(this.draft, press)
      if (!edited) return false
      this.set(edited)
    }
    return true
  }

  #choose(chord: string): boolean {
    const { completions, choice } = this
    const { text } = this.draft
    const start = text.lastIndexOf(' ') + 1
    const word = completions[choice]?.word ?? ''
    // Enter finishes a name that is half typed, and otherwise sends the line.
    const isHalfTyped = start === 0 && word !== text
    if (chord === 'tab' || (chord === 'return' && (isHalfTyped || choice > 0)))
      this.set(insert(draftOf(text.slice(0, start)), word.endsWith('=') ? word : `${word} `))
    else if (chord === 'down') this.choice = (choice + 1) % completions.length
    else if (chord === 'up') this.choice = (choice + completions.length - 1) % completions.length
    else if (chord === 'escape') this.completions = []
    else return false
    return true
  }

  #send(): void {
    const line = this.draft.text.trim()
    this.set(EMPTY)
    this.#depth = 0
    if (!line) return
    this.suggestion = ''
    if (this.#history[0] !== line) this.#history.unshift(line)
    this.#history.splice(MOST_REMEMBERED)
    this.#submit(line)
  }

  #recall(step: number): void {
    const depth = this.#depth + step
    if (depth < 0 || depth > this.#history.length) return
    if (this.#depth === 0) this.#unsent = this.draft
    this.#depth = depth
    this.draft = depth === 0 ? this.#unsent : draftOf(this.#history[depth - 1] ?? '')
  }
}
