import type { Fields } from '../../events/data.ts'

/** One list, with numbers as text and without the values that conditions leave behind. */
export function flatten(children: unknown): unknown[] {
  return [children]
    .flat(Number.POSITIVE_INFINITY)
    .filter(child => child != null && typeof child !== 'boolean')
    .map(child => (typeof child === 'number' ? String(child) : child))
}

/** What JSX compiles to. */
export function h(tag: unknown, props?: Fields | null, ...children: unknown[]): unknown {
  if (typeof tag !== 'function') {
    throw new Error(`<${String(tag)}> is not an element. Take elements from $.ui.resolve(e).`)
  }
  return tag({ ...props, children: flatten(children) })
}

export function Fragment({ children }: Fields): Fields {
  return { type: 'Box', props: { flexDirection: 'column' }, children: flatten(children) }
}
