import { isAbsolute, relative, sep } from 'node:path'
import type { Position } from '../../events/problem.ts'
import { plainLine } from './plain.ts'

export function indent(text: string, spaces = 2): string {
  return text.replace(/^(?=.)/gm, ' '.repeat(spaces))
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`
}

/** `file:line`, relative to `from` when the file is inside it. */
export function place({ file, line }: Position, from = process.cwd()): string {
  const inside = relative(from, file)
  const isOutside = !inside || inside.split(sep)[0] === '..' || isAbsolute(inside)
  return plainLine(`${!file || isOutside ? file : inside}${file && line ? `:${line}` : ''}`)
}
