import type { Problem } from '../../events/problem.ts'
import { codeFrame } from './code-frame.ts'
import { indent, place } from './layout.ts'
import type { Paint } from './paint.ts'
import { plain, plainLine } from './plain.ts'

const COLOURS = { error: 'red', warning: 'yellow', note: 'cyan' } as const

/** What went wrong, where, the source around it and the remedy. Paths inside `from` are shown relative to it. */
export function formatProblem(problem: Problem, paint: Paint, from?: string): string {
  const { severity, code, plugin, file, message, fix } = problem
  // The neighbours of a line in a settings file may hold secrets.
  const frame = codeFrame(problem, paint, file.endsWith('.json') ? 0 : 2)
  const where = [place(problem, from), plugin && `(${plainLine(plugin)})`].filter(Boolean).join(' ')
  const details = [where && paint('dim', where), frame, fix && `Fix: ${plain(fix)}`].filter(Boolean)
  const headline = `${paint(COLOURS[severity], severity)}: ${plain(message)} ${paint('dim', `[${code}]`)}`
  return [headline, ...details.map(detail => indent(detail))].join('\n')
}
