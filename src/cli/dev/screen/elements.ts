import type { Fields } from '../../../events/data.ts'
import type { UiElement, UiNode } from '../../../ui/tree/element.ts'

// The playground draws its own parts as trees too, so their text is made safe in the same one place.

type Child = UiNode | false | undefined

const present = (children: readonly Child[]): UiNode[] =>
  children.filter(child => child !== false && child !== undefined)

export const ACCENT = 'cyan'

export function box(props: Fields, ...children: Child[]): UiElement {
  return { type: 'Box', props, children: present(children) }
}

export function stack(...children: Child[]): UiElement {
  return box({ flexDirection: 'column' }, ...children)
}

export function text(props: Fields, ...children: Child[]): UiElement {
  return { type: 'Text', props, children: present(children) }
}

export function dim(...children: Child[]): UiElement {
  return text({ dimColor: true }, ...children)
}

/** One row, cut at its end. */
export function oneLine(...children: Child[]): UiElement {
  return text({ wrap: 'truncate-end', maxLines: 1 }, ...children)
}

/** Keeps its width while its neighbours shrink. */
export function fixed(child: UiNode, width?: number): UiElement {
  return box({ flexShrink: 0, width }, child)
}

/** `body` beside a mark, under which it does not wrap. */
export function marked(mark: UiNode, body: UiNode): UiElement {
  return box({ gap: 1 }, fixed(mark), box({ flexDirection: 'column', flexGrow: 1 }, body))
}

/** Rows of a term and its meaning. */
export function glossary(rows: readonly (readonly [string, string])[]): UiElement {
  const width = Math.max(...rows.map(([term]) => term.length)) + 2
  return stack(
    ...rows.map(([term, meaning]) => box({}, fixed(text({ color: ACCENT }, term), width), dim(meaning))),
  )
}
