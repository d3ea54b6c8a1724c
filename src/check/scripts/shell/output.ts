import type { Command, SyntaxNode } from 'unbash'
import { parseObject } from '../../../classic/read/stdout.ts'
import { isFields } from '../../../events/data.ts'
import { UNKNOWN } from '../../literal.ts'
import { valueOfFilter } from '../jq.ts'
import type { Answer, Exit, Print } from '../script.ts'
import { commandsBefore, conditionOf, streamOf } from './flow.ts'
import { jqCall } from './input.ts'
import { HOLE, type ShellTree } from './tree.ts'

/** What an `echo`, a `printf` or a `cat` of a here-document prints. */
export function printedBy(tree: ShellTree, command: Command): string | undefined {
  const [name, ...args] = tree.wordsOf(command)
  if (name === 'echo') return args.filter((word, at) => at > 0 || !/^-[neE]+$/.test(word)).join(' ')
  if (name === 'printf' && args[0] !== '-v') {
    const [format = '', ...values] = args
    const escapes: Record<string, string> = { '\\n': ' ', '\\\\': '\\', '%%': '%' }
    return format.replace(/\\[n\\]|%%|%[sbd]/g, mark => escapes[mark] ?? values.shift() ?? '')
  }
  const document = command.redirects.find(redirect => redirect.type === 'HereDoc')
  return name === 'cat' && args.length === 0 && document ? tree.expand(document.body) : undefined
}

export function answersIn(tree: ShellTree): Answer[] {
  return tree.all('Command').flatMap(command => {
    const filter = jqCall(tree, command)?.filter
    const value = filter ? valueOfFilter(filter) : withUnknowns(parseObject(printedBy(tree, command) ?? ''))
    const stream = isFields(value) && streamOf(tree, command)
    return stream ? [{ at: tree.at(command), value, stream }] : []
  })
}

function withUnknowns(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withUnknowns)
  if (!isFields(value)) return String(value).includes(HOLE) ? UNKNOWN : value
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, withUnknowns(inner)]))
}

export function exitsIn(tree: ShellTree): Exit[] {
  return tree.commands('exit').map(exit => {
    const [, code = ''] = tree.wordsOf(exit)
    const before = commandsBefore(tree, exit)
    const prints = before.flatMap(node => printOf(tree, node) ?? [])
    return {
      at: tree.at(exit),
      code: /^\d{1,3}$/.test(code) ? Number(code) : undefined,
      prints,
      mayPrintMore: prints.length < before.length,
      condition: conditionOf(tree, exit),
      isAfterError: false,
    }
  })
}

function printOf(tree: ShellTree, node: SyntaxNode): Print | undefined {
  if (node.type !== 'Command') return undefined
  const text = printedBy(tree, node) ?? jqCall(tree, node)?.filter
  const stream = text === undefined ? undefined : streamOf(tree, node)
  return text === undefined || !stream ? undefined : { stream, text: text.replaceAll(HOLE, '$_') }
}
