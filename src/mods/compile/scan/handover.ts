import type { Argument, CallExpression, Node } from 'oxc-parser'
import type { SourceFile } from '../graph.ts'
import { functionNamedBy, type OwnFunction } from './functions.ts'
import type { Scanner } from './scanner.ts'
import { hasSpread, parentOf } from './syntax.ts'

/** `$` or `on` passed to a function that the scan can follow it into. */
export interface Handover {
  readonly callee: OwnFunction
  readonly index: number
}

/** The plain call to which `node` is an argument. */
export function callTaking(node: Node): CallExpression | undefined {
  const parent = parentOf(node)
  return parent.type === 'CallExpression' && parent.callee !== node && !parent.optional ? parent : undefined
}

/** Where an argument of `call` goes. Refuses the call if that cannot be known. */
export function handOver(
  scanner: Scanner,
  file: SourceFile,
  call: CallExpression,
  argument: Node,
  role: '$' | 'on',
): Handover | undefined {
  const callee = functionNamedBy(file, call.callee)
  if (callee && !hasSpread(call)) return { callee, index: call.arguments.indexOf(argument as Argument) }
  if (callee) {
    const fix = 'Write the arguments out one by one.'
    scanner.refuse(
      'scan-handover',
      file,
      argument,
      `${role} is passed in a call that spreads arguments.`,
      fix,
    )
  } else {
    const name = call.callee.type === 'Identifier' ? `\`${call.callee.name}\`, which` : 'something that'
    const message = `${role} is passed to ${name} is not a top-level function of this plugin.`
    scanner.refuse('scan-handover', file, argument, message)
  }
  return undefined
}
