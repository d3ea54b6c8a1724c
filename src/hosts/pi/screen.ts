import { stripVTControlCharacters } from 'node:util'
import { describeProblem, type Problem } from '../../events/problem.ts'
import type { Notice, Question } from '../../session/host.ts'
import type { PiContext } from './api.ts'

const OTHER = 'Something else…'

/** What hooks show the person and ask of them, in pi's interface. Without one, it is written to stderr. */
export class Screen {
  readonly #context: PiContext
  readonly #shownProblems = new Set<string>()
  #isOpen: boolean

  constructor(context: PiContext) {
    this.#context = context
    this.#isOpen = context.hasUI
  }

  get canAsk(): boolean {
    return this.#isOpen
  }

  /** pi's context throws once its session has been replaced. */
  close(): void {
    this.#isOpen = false
  }

  show(text: string, level: 'info' | 'warning' | 'error' = 'info'): void {
    if (this.#isOpen) this.#context.ui.notify(inert(text), level)
    else process.stderr.write(`${inert(text)}\n`)
  }

  showProblem(problem: Problem): void {
    const text = `hookchain: ${describeProblem(problem)}`
    if (problem.severity === 'note' || this.#shownProblems.has(text)) return
    this.#shownProblems.add(text)
    this.show(text, problem.severity)
  }

  showNotice({ kind, plugin, text }: Notice): void {
    if (kind === 'status' && this.#isOpen)
      this.#context.ui.setStatus(`hookchain:${plugin}`, text && inert(text))
    else if (text && kind !== 'terminal') this.show(`${plugin}: ${text}`)
  }

  async ask(question: Question, signal: AbortSignal | undefined): Promise<boolean | string | undefined> {
    const { ui } = this.#context
    const title = inert(question.text)
    if (question.kind === 'permission') {
      return ui.confirm(
        title,
        inert(`${question.call.tool} ${JSON.stringify(question.call.input, null, 2)}`),
        { signal },
      )
    }
    const labels = question.options.map(inert)
    if (question.multiSelect)
      return ui.input(`${title} (any of: ${labels.join(', ')})`, undefined, { signal })
    const picked = await ui.select(title, [...labels, OTHER], { signal })
    return picked === OTHER ? ui.input(title, undefined, { signal }) : picked
  }
}

/** pi draws text as it is, escape sequences included. */
export function inert(text: string): string {
  return stripVTControlCharacters(text).replace(/(?![\t\n])\p{Cc}/gu, '')
}
