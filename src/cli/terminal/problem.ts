import type { Problem } from '../../events/problem.ts'
import { codeFrame } from './code-frame.ts'
import { indent, place } from './layout.ts'
import type { Paint } from './paint.ts'
import { plain, plainLine } from './plain.ts'

const COLOURS = { error: 'red', warning: 'yellow', note: 'cyan' } as const

/** Settings and server lists are never quoted; a plugin's own files are published with it. */
const MAY_HOLD_SECRETS = /(?<![\\/](?:hooks|plugin|marketplace))\.json$/

/** What went wrong, where, the source around it and the remedy. Paths inside `from` are shown relative to it. */
export function formatProblem(problem: Problem, paint: Paint, from?: string): string {
  const { severity, code, plugin, file, message, fix } = problem
  const frame = MAY_HOLD_SECRETS.test(file) ? '' : codeFrame(problem, paint)
  const where = [place(problem, from), plugin && `(${plainLine(plugin)})`].filter(Boolean).join(' ')
  const details = [where && paint('dim', where), frame, fix && `Fix: ${plain(fix)}`].filter(Boolean)
  const headline = `${paint(COLOURS[severity], severity)}: ${plain(message)} ${paint('dim', `[${code}]`)}`
  return [headline, ...details.map(detail => indent(detail))].join('\n')
}
