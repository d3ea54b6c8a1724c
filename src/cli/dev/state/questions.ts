import type { KeyPress } from '../../../events/types/records.ts'
import type { Question } from '../../../session/host.ts'
import { chordOf, EMPTY, edit } from '../input/editing.ts'

type Answer = boolean | string | undefined

/** One question on screen, and what the person has done about it so far. */
export class Dialog {
  readonly options: readonly string[]
  readonly ticked = new Set<number>()
  cursor = 0
  /** An answer in the person's own words. */
  draft = EMPTY

  constructor(
    readonly question: Question,
    readonly answer: (answer: Answer) => void,
  ) {
    this.options = question.kind === 'choice' ? question.options : ['Yes', 'No']
  }

  get takesMany(): boolean {
    return this.question.kind === 'choice' && this.question.multiSelect
  }

  press(press: KeyPress): void {
    const { options, cursor, draft } = this
    const chord = chordOf(press)
    const numbered = draft.text ? -1 : options.findIndex((_, at) => chord === String(at + 1))
    if (chord === 'escape') this.answer(undefined)
    else if (chord === 'return') this.#confirm()
    else if (chord === 'up' || chord === 'shift+tab')
      this.cursor = (cursor + options.length - 1) % options.length
    else if (chord === 'down' || chord === 'tab') this.cursor = (cursor + 1) % options.length
    else if (numbered >= 0) this.pick(numbered)
    else if (chord === 'space' && this.takesMany && !draft.text) this.pick(cursor)
    else if (this.question.kind === 'choice') this.draft = edit(draft, press) ?? draft
  }

  pick(at: number): void {
    this.cursor = at
    if (!this.takesMany) this.answer(this.question.kind === 'choice' ? this.options[at] : at === 0)
    else if (!this.ticked.delete(at)) this.ticked.add(at)
  }

  #confirm(): void {
    const own = this.draft.text.trim()
    const given = [...this.options.filter((_, at) => this.ticked.has(at)), ...(own ? [own] : [])]
    if (given.length > 0) this.answer(given.join(', '))
    else this.pick(this.cursor)
  }
}

/** The questions that wait for the person, one on screen at a time. */
export class Questions {
  readonly #waiting = new Set<Dialog>()
  readonly #onChange: () => void

  constructor(onChange: () => void) {
    this.#onChange = onChange
  }

  get current(): Dialog | undefined {
    return this.#waiting.values().next().value
  }

  ask(question: Question, signal: AbortSignal): Promise<Answer> {
    signal.throwIfAborted()
    return new Promise(resolve => {
      const withdraw = (): void => dialog.answer(undefined)
      const dialog = new Dialog(question, answer => {
        signal.removeEventListener('abort', withdraw)
        this.#waiting.delete(dialog)
        this.#onChange()
        resolve(answer)
      })
      signal.addEventListener('abort', withdraw)
      this.#waiting.add(dialog)
      this.#onChange()
    })
  }
}
