import type { CallExpression, Node } from 'oxc-parser'
import type { SourceFile } from '../graph.ts'
import { functionNamedBy, type OwnFunction } from './functions.ts'
import { callTaking, handOver } from './handover.ts'
import type { Scanner } from './scanner.ts'
import {
  accessOn,
  callOf,
  hasSpread,
  isFunction,
  isIdle,
  literalText,
  parentOf,
  returnerOf,
} from './syntax.ts'

/** Follows `on` from a parameter to every registration, in the order that they would run. */
export function followOn(scanner: Scanner, holder: OwnFunction, index: number): void {
  if (!scanner.isFirstVisit(holder.node, `on ${index}`)) return
  const { file } = holder
  for (const use of scanner.usesOfParameter(holder, index, 'on')) {
    const registration = callOf(use)
    const call = callTaking(use)
    if (registration) {
      readRegistration(scanner, holder, registration)
    } else if (call) {
      const handover = handOver(scanner, file, call, use, 'on')
      if (!handover) continue
      requireDropped(scanner, holder, call)
      followOn(scanner, handover.callee, handover.index)
    } else if (!isIdle(use)) {
      scanner.refuse('scan-on', file, use, 'on is used as a value, not called outright.')
    }
  }
}

function readRegistration(scanner: Scanner, holder: OwnFunction, call: CallExpression): void {
  const { file } = holder
  const [first, ...rest] = call.arguments
  const last = rest.pop()
  const pattern = literalText(first)
  if (!last || rest.length > 1 || hasSpread(call)) {
    scanner.refuse(
      'scan-on',
      file,
      call,
      'on takes an event, an optional matcher and a hook, with no spread.',
    )
    return
  }
  if (pattern === undefined) {
    const fix = 'Write one `on` call for each event, with its name in quotes.'
    scanner.refuse('scan-on', file, call, 'The event given to on is not a string literal.', fix)
    return
  }
  const catching = readCatch(scanner, file, call, pattern)
  requireDropped(scanner, holder, catching ?? call)
  const hook = hookAt(scanner, file, last)
  const handler = catching?.arguments[0] && hookAt(scanner, file, catching.arguments[0])
  if (hook) scanner.registrations.push({ file, call, pattern, matcher: rest[0], hook, handler })
}

function readCatch(
  scanner: Scanner,
  file: SourceFile,
  registration: CallExpression,
  pattern: string,
): CallExpression | undefined {
  const access = accessOn(registration)
  const call = access?.name === 'catch' ? callOf(access.node) : undefined
  if (!access || !call) return undefined
  if (call.arguments.length !== 1)
    scanner.refuse('scan-catch', file, access.node, '.catch takes one handler.')
  if (pattern === 'engine.create') {
    const fix = 'Use try and catch inside the hook.'
    scanner.refuse('scan-catch', file, access.node, 'An engine.create hook cannot have a .catch.', fix)
  }
  return call
}

/** A registration that is kept could be given a handler that the scan never sees. */
function requireDropped(scanner: Scanner, holder: OwnFunction, call: CallExpression): void {
  let value: Node = call
  while (passesOn(value)) value = parentOf(value)
  const parent = parentOf(value)
  if (isIdle(value) || parent.type === 'SequenceExpression' || returnerOf(value) === holder.node) return
  if (parent.type === 'MemberExpression') {
    scanner.refuse(
      'scan-catch',
      holder.file,
      call,
      'Nothing but one .catch, chained directly to on(…), may follow it.',
    )
  } else if (returnerOf(value)) {
    const fix = 'Put braces around the body of that function, so that it returns nothing.'
    scanner.refuse('scan-catch', holder.file, call, 'A registration is returned from a nested function.', fix)
  } else {
    scanner.refuse('scan-catch', holder.file, call, 'A registration is kept: assigned, passed or tested.')
  }
}

function passesOn(value: Node): boolean {
  const parent = parentOf(value)
  if (parent.type === 'ConditionalExpression') return parent.test !== value
  if (parent.type === 'SequenceExpression') return parent.expressions.at(-1) === value
  return parent.type === 'LogicalExpression' || parent.type === 'AwaitExpression'
}

function hookAt(scanner: Scanner, file: SourceFile, node: Node): OwnFunction | undefined {
  const hook = isFunction(node) ? { file, node } : functionNamedBy(file, node)
  if (!hook) {
    const what = node.type === 'Identifier' ? `\`${node.name}\`` : 'This hook'
    scanner.refuse('scan-hook', file, node, `${what} is neither a function literal nor a top-level function.`)
  }
  return hook
}
