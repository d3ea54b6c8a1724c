import type { Fields } from '../../events/data.ts'

/** Whose an element, or a part of a drawing, is. */
export interface Stamp {
  readonly plugin: string
}

/** A node of a drawing, as plain data. */
export interface UiElement {
  readonly type: string
  readonly props?: Fields
  readonly children?: readonly UiNode[]
  readonly hover?: Fields
  /** On a control. Its handler stays in the plugin, under `handle`. */
  readonly press?: Stamp & { readonly handle: number }
  readonly client?: Stamp
  readonly raster?: Stamp
  readonly image?: Stamp
  readonly shader?: Stamp
  /** Whose hover group `hover.scope` names. */
  readonly group?: Stamp
  /** Whose part of the drawing starts here. */
  readonly part?: Stamp
  /** On an `engine` node, which stands for the host's own drawing of the component. */
  readonly ref?: number
}

export type UiNode = UiElement | string

/** Every element of a tree, in document order. */
export function elementsOf(tree: UiElement, found: UiElement[] = []): UiElement[] {
  found.push(tree)
  for (const child of tree.children ?? []) if (typeof child !== 'string') elementsOf(child, found)
  return found
}

/** A copy of a tree with each element changed, innermost first. */
export function mapTree(tree: UiElement, change: (element: UiElement) => UiElement): UiElement {
  const children = tree.children?.map(child => (typeof child === 'string' ? child : mapTree(child, change)))
  return change(children ? { ...tree, children } : tree)
}

export function column(children: readonly UiNode[]): UiElement {
  return { type: 'Box', props: { flexDirection: 'column' }, children }
}

/** The plugin whose control, `Client` or picture this is. */
export function ownerOf({ press, client, raster, image, part }: UiElement): string | undefined {
  return (press ?? client ?? raster ?? image ?? part)?.plugin
}

/** How a host addresses a control or a `Client`. */
export function targetOf(element: UiElement): { readonly key: string; readonly plugin: string | undefined } {
  return { key: String(element.props?.key), plugin: ownerOf(element) }
}

/** How a message names an element. */
export function nameOf({ type, props }: UiElement): string {
  return typeof props?.key === 'string' ? `<${type} key=${JSON.stringify(props.key)}>` : `<${type}>`
}
