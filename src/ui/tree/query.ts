import type { Fields } from '../../events/data.ts'
import { elementsOf, type UiElement, type UiNode } from './element.ts'
import { figureOf } from './progress.ts'

export interface ElementQuery {
  readonly type?: string | undefined
  readonly key?: string | undefined
  /** A string that the element's text includes, or a pattern that it matches. */
  readonly text?: string | RegExp | undefined
}

export interface FoundElement {
  readonly type: string
  readonly key: string | undefined
  readonly props: Fields
  readonly text: string
  readonly children: readonly UiNode[]
}

/** All the text that a node shows. */
export function textOf(node: UiNode): string {
  if (typeof node === 'string') return node
  const { type, props = {}, children = [] } = node
  if (type === 'Button') return children.length > 0 ? labelOf(children) : String(props.label)
  if (type === 'Progress') return `${props.label} ${figureOf(props)}`
  const own = {
    Link: props.label ?? props.href,
    Code: props.source,
    Markdown: props.text,
    Input: props.value,
  }[type]
  return `${own ?? ''}${children.map(textOf).join('')}`
}

/** What a Button's children say. The blocks of a card are a space apart. */
export function labelOf(children: readonly UiNode[]): string {
  const isInline = children.every(child => typeof child === 'string' || child.type === 'Text')
  return isInline ? children.map(textOf).join('') : children.flatMap(blocksOf).filter(Boolean).join(' ')
}

function blocksOf(node: UiNode): string[] {
  if (typeof node === 'string' || node.type === 'Text') return [textOf(node).trim()]
  return node.type === 'Box'
    ? (node.children ?? []).flatMap(blocksOf)
    : [String(node.props?.alt ?? '').trim()]
}

/** The elements that match every field of the query, in document order. */
export function findAll(tree: UiElement, { type, key, text }: ElementQuery = {}): FoundElement[] {
  return elementsOf(tree)
    .filter(one => (type === undefined || one.type === type) && (key === undefined || one.props?.key === key))
    .map(describe)
    .filter(
      one =>
        text === undefined ||
        (typeof text === 'string' ? one.text.includes(text) : one.text.search(text) >= 0),
    )
}

function describe(element: UiElement): FoundElement {
  const { type, props = {}, children = [] } = element
  return { type, key: props.key as string | undefined, props, text: textOf(element), children }
}
