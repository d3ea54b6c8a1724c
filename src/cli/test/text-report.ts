import { sep } from 'node:path'
import type { FileReport, Report } from '../../testing/report/report.ts'
import type { TestError, TestResult } from '../../testing/results.ts'
import { codeFrame } from '../terminal/code-frame.ts'
import { indent, place, plural } from '../terminal/layout.ts'
import type { Paint } from '../terminal/paint.ts'
import { plain, plainLine } from '../terminal/plain.ts'
import { formatProblem } from '../terminal/problem.ts'

/** The lines that Claude Code's `plugin test` prints, with a diff, a code frame and problems indented under a test. */
export class TextReport {
  readonly #dir: string
  readonly #paint: Paint
  /** A problem that every test meets is given in full once. */
  readonly #explained = new Set<string>()

  constructor(dir: string, paint: Paint) {
    this.#dir = dir
    this.#paint = paint
  }

  opening(): string {
    return `Testing the mod in ${plainLine(this.#dir)}\n`
  }

  file({ file, tests }: FileReport): string {
    return `\n${plainLine(file)}:\n${tests.map(test => `${this.#test(test)}\n`).join('')}`
  }

  closing({ passed, failed, files, ms }: Report): string {
    const paint = this.#paint
    const ran = `Ran ${plural(passed + failed, 'test')} across ${plural(files.length, 'file')}.`
    const time = paint('dim', `[${(ms / 1000).toFixed(2)}s]`)
    return `\n ${paint('green', `${passed} pass`)}\n ${paint(failed ? 'red' : 'dim', `${failed} fail`)}\n${ran} ${time}\n`
  }

  #test({ name, status, ms, error, problems }: TestResult): string {
    const paint = this.#paint
    const mark = paint(status === 'pass' ? 'green' : 'red', `(${status})`)
    const details = error ? [this.#error(error)] : []
    for (const problem of problems) {
      const text = formatProblem(problem, paint, this.#dir)
      details.push(this.#explained.has(text) ? text.replace(/\n.*/s, '') : text)
      this.#explained.add(text)
    }
    const headline = `${mark} ${plainLine(name)} ${paint('dim', `[${ms.toFixed(2)}ms]`)}`
    return [headline, ...[...new Set(details)].map(detail => indent(detail))].join('\n')
  }

  #error(error: TestError): string {
    const paint = this.#paint
    const frames = plain(error.stack.replaceAll(this.#dir + sep, '')).replace(/^ +/gm, '')
    const trace = frames || (error.line ? `at ${place(error, this.#dir)}` : '')
    const parts = [
      this.#colourDiff(plain(error.message)),
      codeFrame(error, paint),
      trace && paint('dim', trace),
    ]
    return `${parts.filter(Boolean).join('\n\n')}\n`
  }

  #colourDiff(message: string): string {
    if (!message.includes('\n- Expected\n+ Received\n')) return message
    return message.replace(/^[-+] .*/gm, line => this.#paint(line.startsWith('-') ? 'green' : 'red', line))
  }
}
