import type { Fields } from '../../events/data.ts'
import { flatten } from './children.ts'
import { ELEMENTS } from './elements.ts'

/** What JSX compiles to. */
function h(tag: unknown, props?: Fields | null, ...children: unknown[]): unknown {
  const make = typeof tag === 'string' && Object.hasOwn(ELEMENTS, tag) ? ELEMENTS[tag] : tag
  if (typeof make !== 'function') {
    throw new Error(`<${String(tag)}> is not an element. Take elements from $.ui.resolve(e).`)
  }
  return make({ ...props, children: flatten(children) })
}

function Fragment({ children }: Fields = {}): Fields {
  return { type: 'Box', props: { flexDirection: 'column' }, children: flatten(children) }
}

export default { h, Fragment, elements: ELEMENTS }
