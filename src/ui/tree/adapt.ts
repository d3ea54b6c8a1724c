import type { Fields } from '../../events/data.ts'
import type { Surface } from '../../events/types/records.ts'
import { isDiff } from './diff.ts'
import { mapTree, type UiElement } from './element.ts'
import { UI_LIMITS } from './limits.ts'
import { drawProgress } from './progress.ts'

const BORDERS = 'single double round bold singleDouble doubleSingle classic arrow dashed quote'.split(' ')
const LONG_TEXT: Readonly<Record<string, string>> = { Code: 'source', Markdown: 'text' }

/** A valid tree as `surface` is handed it: what the surface cannot draw is replaced or left out. */
export function adapt(tree: UiElement, surface: Surface): UiElement {
  return mapTree(tree, element => adaptElement(element, surface))
}

function adaptElement(element: UiElement, surface: Surface): UiElement {
  const { type, props } = element
  if (!props) return element
  const isRemote = surface !== 'terminal'
  if (type === 'Progress') return drawProgress(props, surface)
  if (type === 'Link') return adaptLink(element, props, isRemote)
  const unused = [
    type === 'Box' && !BORDERS.includes(props.borderStyle as string) && 'borderStyle',
    type === 'Box' && isRemote && 'overflowY',
    ...(props.format === 'diff' && !isDiff(String(props.source)) ? ['format', 'startLine'] : []),
  ]
  if (!unused.some(name => name && name in props)) return element
  return {
    ...element,
    props: Object.fromEntries(Object.entries(props).filter(([name]) => !unused.includes(name))),
  }
}

function adaptLink(link: UiElement, props: Fields, isRemote: boolean): UiElement {
  // An address is written into an escape sequence, which a control character would end.
  const href = String(props.href).replace(/\p{Cc}/gu, encodeURIComponent)
  const canOpen = isRemote ? /^https:\/\//i.test(href) && URL.canParse(href) : href.trim() !== ''
  if (canOpen) return { ...link, props: { ...props, href } }
  return { type: 'Text', children: link.children?.length ? link.children : [String(props.label ?? href)] }
}

/** Remote surfaces read `weight`, or `bold` if they are older, so each text carries both. */
export function spellWeights(tree: UiElement): UiElement {
  return mapTree(tree, element => {
    const { bold, ...others } = element.props ?? {}
    const weight = others.weight ?? (bold ? 'semibold' : undefined)
    if (element.type !== 'Text' || weight === undefined) return element
    const isBold = weight === 'semibold' || weight === 'bold'
    return { ...element, props: isBold ? { ...element.props, bold: true, weight } : others }
  })
}

/** Cuts the text of a drawing at the limit, saying so in place, and mends halves of surrogate pairs. */
export function clipText(tree: UiElement): UiElement {
  let room: number = UI_LIMITS.characters
  const clip = (whole: string): string => {
    const kept = whole.slice(0, Math.max(0, room)).replace(/\p{Cs}/gu, '\ufffd')
    const isFirstCut = room >= 0 && whole.length > room
    room -= whole.length
    return isFirstCut ? `${kept}\n… ${-room} more characters, not drawn` : kept
  }
  const visit = (element: UiElement): UiElement => {
    const { type, props, children } = element
    const name = LONG_TEXT[type]
    if (name) return { ...element, props: { ...props, [name]: clip(String((props as Fields)[name])) } }
    if (!children) return element
    return {
      ...element,
      children: children.map(child => (typeof child === 'string' ? clip(child) : visit(child))),
    }
  }
  return visit(tree)
}
