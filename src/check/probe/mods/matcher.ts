import type { Node } from 'oxc-parser'
import { type Fields, isFields } from '../../../events/data.ts'
import { keyOf, literalText } from '../../../mods/compile/scan/syntax.ts'
import { samplesOf } from '../trials/samples.ts'

/** For each field of a matcher, the values and patterns that the source spells. What it computes is left out. */
export function readMatcher(node: Node | undefined): Record<string, unknown[]> {
  const properties = node?.type === 'ObjectExpression' ? node.properties : []
  const entries = properties.flatMap(property => {
    const key = keyOf(property)
    return key !== undefined && property.type === 'Property' ? [[key, valuesOf(property.value)] as const] : []
  })
  return Object.fromEntries(entries)
}

function valuesOf(node: Node | null): unknown[] {
  if (node?.type === 'ArrayExpression') return node.elements.flatMap(valuesOf)
  if (node?.type === 'ObjectExpression') return [readMatcher(node)]
  const value = node?.type === 'Literal' ? node.value : literalText(node)
  return value === undefined ? [] : [value]
}

/** `example`, changed to fit the matcher. */
export function fitting(example: Fields, matcher: Fields): Fields {
  const entries = Object.entries(matcher).flatMap(([key, values]) => {
    const [value] = Array.isArray(values) ? values : []
    const inner = example[key]
    if (value instanceof RegExp) return [[key, samplesOf(value.source)[0]]]
    if (isFields(value)) return [[key, fitting(isFields(inner) ? inner : {}, value)]]
    return value === undefined ? [] : [[key, value]]
  })
  return { ...example, ...Object.fromEntries(entries) }
}
