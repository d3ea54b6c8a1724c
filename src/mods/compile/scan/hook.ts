import { followDollar } from './dollar.ts'
import type { OwnFunction } from './functions.ts'
import { followNext } from './next.ts'
import type { Scanner } from './scanner.ts'
import { takesGenerator } from './streams.ts'

/** Applies the rules for a hook, which are those for a handler too. */
export function checkHook(scanner: Scanner, hook: OwnFunction, pattern: string): void {
  if (!scanner.isFirstVisit(hook.node, `hook ${pattern}`)) return
  const { file, node } = hook
  const odd = node.params.find(
    ({ type }, index) => index > 0 && (type === 'AssignmentPattern' || (type === 'RestElement' && index < 3)),
  )
  if (odd)
    scanner.refuse(
      'scan-parameter',
      file,
      odd,
      "A hook's parameter has a default, or is a rest that holds next.",
    )
  checkStreaming(scanner, hook, pattern)
  followDollar(scanner, hook, 0)
  followNext(scanner, hook, pattern)
}

function checkStreaming(scanner: Scanner, { file, node }: OwnFunction, pattern: string): void {
  const streams = takesGenerator(pattern)
  if (streams === undefined || streams === (node.async && node.generator)) return
  if (streams) {
    scanner.refuse('scan-stream', file, node, `${pattern} streams, and this is not an async generator.`)
  } else {
    const message = `This is an async generator, and ${pattern} does not name an event that streams.`
    scanner.refuse('scan-stream', file, node, message, 'Use a plain or async function.')
  }
}
