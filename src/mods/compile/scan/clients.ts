import type { CallExpression, Node, ValueSpan } from 'oxc-parser'
import type { SourceFile } from '../graph.ts'
import type { Scanner } from './scanner.ts'
import { scopesOf } from './scopes.ts'
import { literalText, valueAt } from './syntax.ts'

/** The `module` prop of each `Client` element in a file, whether a hook reaches it or not. */
export function clientModulesIn(scanner: Scanner, file: SourceFile): ValueSpan[] {
  if (!/\bClient["`]?[,()]/.test(file.unit.text)) return []
  return scopesOf(file.unit).calls.flatMap(call => {
    const index = propsIndex(call)
    if (index === undefined) return []
    const props = call.arguments[index]
    const written = valueAt(props, 'module')
    const value = literalText(written)
    if (!written || value === undefined) {
      scanner.refuse('scan-client', file, call, 'This Client has no module prop that is a string literal.')
    } else if (isSpreadOver(props, written)) {
      const fix = 'Put module after the spread.'
      scanner.refuse(
        'scan-client',
        file,
        call,
        'A spread after the module prop of this Client could replace it.',
        fix,
      )
    } else {
      return { value, start: written.start, end: written.end }
    }
    return []
  })
}

/** Which argument holds the props, in `Client(props)` or in `h(Client, props)`. */
function propsIndex({ callee, arguments: [first] }: CallExpression): number | undefined {
  if (nameOf(callee) === 'Client') return 0
  const isElement = callee.type === 'Identifier' && callee.name === 'h'
  return isElement && first && (literalText(first) ?? nameOf(first)) === 'Client' ? 1 : undefined
}

function nameOf(node: Node): string | undefined {
  if (node.type === 'MemberExpression') return node.computed ? undefined : node.property.name
  return node.type === 'Identifier' ? node.name : undefined
}

function isSpreadOver(props: Node | undefined, written: Node): boolean {
  if (props?.type !== 'ObjectExpression') return false
  return props.properties.some(({ type, start }) => type === 'SpreadElement' && start > written.start)
}
