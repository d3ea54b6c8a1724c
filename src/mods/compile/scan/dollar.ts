import type { Node } from 'oxc-parser'
import type { SourceFile } from '../graph.ts'
import { definitionAt, type OwnFunction } from './functions.ts'
import { callTaking, handOver } from './handover.ts'
import type { Scanner } from './scanner.ts'
import { accessOn, callOf, isIdle, parentOf } from './syntax.ts'

/** Follows `$` from a parameter. `isImported` says that it has left the file of its hook. */
export function followDollar(scanner: Scanner, holder: OwnFunction, index: number, isImported = false): void {
  if (!scanner.isFirstVisit(holder.node, `$ ${index} ${isImported}`)) return
  const { file } = holder
  for (const use of scanner.usesOfParameter(holder, index, '$')) {
    const call = callTaking(use)
    if (!call) {
      if (!isIdle(use)) readNounCall(scanner, file, use)
      continue
    }
    if ('builtIn' in (definitionAt(file, call.callee) ?? {})) continue
    const handover = handOver(scanner, file, call, use, '$')
    if (!handover) continue
    const { callee } = handover
    const leaves = isImported || callee.file !== file
    if (leaves && callee.node.type !== 'FunctionDeclaration') {
      const message = "Outside its hook's own file, $ can be passed only to a function declaration."
      const fix = 'Declare the function as `function name($) { … }`, not as a const.'
      scanner.refuse('scan-handover', file, use, message, fix)
    }
    followDollar(scanner, callee, handover.index, leaves)
  }
}

/** Records `$.noun.method(...)`, where `dollar` is the `$`, and refuses any other use. */
export function readNounCall(scanner: Scanner, file: SourceFile, dollar: Node): void {
  const noun = accessOn(dollar)
  const method = noun && accessOn(noun.node)
  if (!noun || !method) {
    scanner.refuse('scan-dollar', file, dollar, misuseOf(noun?.node ?? dollar, noun ? `$.${noun.name}` : '$'))
    return
  }
  // `$.plugin` holds facts, not methods.
  if (noun.name === 'plugin') return
  const name = `${noun.name}.${method.name}`
  const call = callOf(method.node)
  if (call) scanner.calls.push({ file, call, name })
  else scanner.refuse('scan-dollar', file, dollar, `$.${name} is used as a value, not called outright.`)
}

function misuseOf(node: Node, text: string): string {
  const parent = parentOf(node)
  return parent.type === 'MemberExpression' && parent.object === node
    ? `${text} is read with a computed or optional access.`
    : `${text} is used as a value: assigned, destructured, stored, tested or returned.`
}
