import { AsymmetricMatcher } from './asymmetric.ts'

const LINE_WIDTH = 72
const MAX_DEPTH = 30

/** A value as text. What is short stays on one line, unless `width` is 0. */
export function inspect(value: unknown, width = LINE_WIDTH): string {
  const parents: object[] = []

  function show(item: unknown): string {
    if (typeof item !== 'object' || item === null) return showPrimitive(item)
    if (item instanceof AsymmetricMatcher) return item.text
    if (item instanceof Date) return `Date(${item.toJSON()})`
    if (item instanceof RegExp) return `${item}`
    if (item instanceof URL) return `URL(${item})`
    if (parents.includes(item)) return '[Circular]'
    if (parents.length >= MAX_DEPTH) return '…'
    parents.push(item)
    const text = showObject(item)
    parents.pop()
    return text
  }

  function showObject(item: object): string {
    if (Array.isArray(item)) return wrap('[', Array.from(item, show), ']')
    if (item instanceof Set) return wrap('Set [', Array.from(item, show), ']')
    if (item instanceof Map) {
      return wrap(
        'Map {',
        Array.from(item, ([key, entry]) => `${show(key)} => ${show(entry)}`),
        '}',
      )
    }
    // Sorted, so that a diff never shows a difference in order alone.
    const properties = Object.keys(item)
      .sort(ArrayBuffer.isView(item) ? () => 0 : undefined)
      .map(key => `${showKey(key)}: ${show(Reflect.get(item, key))}`)
    if (item instanceof Error && properties.length === 0) return labelOf(item).trimEnd()
    return wrap(`${labelOf(item)}{`, properties, '}')
  }

  function wrap(open: string, items: readonly string[], close: string): string {
    if (items.length === 0) return open + close
    const gap = close === '}' ? ' ' : ''
    const line = `${open}${gap}${items.join(', ')}${gap}${close}`
    if (line.length <= width && !line.includes('\n')) return line
    return [open, ...items.map(item => `  ${item.replaceAll('\n', '\n  ')},`), close].join('\n')
  }

  return show(value)
}

function showPrimitive(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value)
  if (typeof value === 'bigint') return `${value}n`
  if (typeof value === 'function') return `[Function ${value.name || 'anonymous'}]`
  return Object.is(value, -0) ? '-0' : String(value)
}

function showKey(key: string): string {
  return /^[\w$]+$/.test(key) ? key : JSON.stringify(key)
}

function labelOf(value: object): string {
  if (value instanceof Error) return `[${value.name}: ${value.message}] `
  const prototype = Object.getPrototypeOf(value)
  if (prototype === null) return '[no prototype] '
  return prototype === Object.prototype ? '' : `${prototype.constructor?.name ?? 'Object'} `
}
