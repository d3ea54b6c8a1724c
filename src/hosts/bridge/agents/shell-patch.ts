// Codex takes a patch out of a shell command, and raises an event for it, only when the command is nothing but
// `apply_patch <<EOF`, after one `cd` at most. Anywhere else `apply_patch` runs as a program that no hook sees.
import { basename } from 'node:path'
import { type Command, parse, type SyntaxNode } from 'unbash'
import { analyse } from '../../../classic/select/bash-rule.ts'

const PROGRAM = /^apply_?patch$/
const MENTION = /\bapply_?patch\b/

/** True when the command may apply a patch whose files Codex would not show to the hooks. */
export function hidesPatch(source: string): boolean {
  if (!MENTION.test(source)) return false
  const { commands: statements, errors = [] } = parse(source)
  const [only] = statements
  const isAlone = only && statements.length === 1 && errors.length === 0 && !only.background
  if (isAlone && isIntercepted(only.command)) return false
  const { commands, isOpaque } = analyse(source)
  const isRun = commands.some(command => PROGRAM.test(basename(command.split(' ')[0] ?? '')))
  return isRun || isOpaque || source.includes('*** Begin Patch')
}

function isIntercepted(node: SyntaxNode): boolean {
  if (node.type !== 'AndOr') return isBarePatch(node)
  const [first, second] = node.commands
  return node.operators.join() === '&&' && isPlainCd(first) && isBarePatch(second)
}

function isBarePatch(node: SyntaxNode | undefined): boolean {
  const operand = onlyOperand(node, PROGRAM)
  return operand?.type === 'HereDoc' && operand.descriptor === undefined && operand.closing !== undefined
}

function isPlainCd(node: SyntaxNode | undefined): boolean {
  const operand = onlyOperand(node, /^cd$/)
  return operand?.type === 'Word' && /^(?:[a-z./_][\w./-]*|'[^']+'|"[^"$`\\]+")$/i.test(operand.text)
}

function onlyOperand(node: SyntaxNode | undefined, name: RegExp): Command['suffix'][number] | undefined {
  if (node?.type !== 'Command' || !name.test(node.name?.text ?? '')) return undefined
  return node.prefix.length === 0 && node.suffix.length === 1 ? node.suffix[0] : undefined
}
