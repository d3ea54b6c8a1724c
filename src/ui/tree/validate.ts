import { type Fields, isFields } from '../../events/data.ts'
import { COMPONENTS, type Component } from './components.ts'
import { nameOf, ownerOf, type UiElement } from './element.ts'
import { UI_LIMITS } from './limits.ts'
import { imageFlaw, rasterFlaw } from './pictures.ts'
import { HOVER_PROPS, PROPS } from './props.ts'
import { isPlainText, propsFlaw } from './rules.ts'

/** Where a tree is to be drawn. */
export interface Place {
  readonly component: Component
  /** The elements of the surface. */
  readonly elements: readonly string[]
}

const INLINE = ['Text', 'Link']
const CONTAINERS = ['Box', 'Text', 'Link', 'Button', 'Shader']
const IN_BUTTON = ['Box', 'Text', 'Image', 'Svg']
const CONTROLS = ['Button', 'Input', 'Select']
const KEYED_ONCE = ['Input', 'Select', 'Client', 'Raster', 'Image']
const OFFSETS = ['top', 'left', 'right', 'bottom']
// With any of these, a Box could hide or crop what the host draws inside it.
const CONFINING = [
  'width',
  'height',
  'minWidth',
  'minHeight',
  'overflow',
  'display',
  'position',
  'mono',
  'blur',
  ...OFFSETS,
]

/** One sentence on why a tree cannot be drawn, or undefined when it can. */
export function treeFlaw(tree: unknown, place: Place): string | undefined {
  if (!isFields(tree)) return 'A drawing is one element.'
  const check = new TreeCheck(place)
  const flaw = check.visit(tree, [])
  if (flaw || !COMPONENTS[place.component].isDialog || check.engineNodes === 1) return flaw
  return `A tree for ${place.component} holds what next(e) gave exactly once.`
}

class TreeCheck {
  engineNodes = 0
  #nodes = 0
  readonly #place: Place
  readonly #keys = new Set<string>()

  constructor(place: Place) {
    this.#place = place
  }

  /** `above` is outermost first. */
  visit(node: unknown, above: readonly UiElement[]): string | undefined {
    if (++this.#nodes > UI_LIMITS.nodes) return `The tree has more than ${UI_LIMITS.nodes} nodes.`
    if (above.length > UI_LIMITS.depth) return `The tree is more than ${UI_LIMITS.depth} levels deep.`
    if (typeof node === 'string') {
      return isPlainText(node)
        ? undefined
        : 'A text holds a control character. Style it with the props of Text.'
    }
    if (!isElement(node)) return 'A child is neither text nor an element.'
    const flaw =
      this.#misplacement(node, above) ?? ownFlaw(node) ?? hoverFlaw(node, above) ?? this.#repeat(node)
    if (flaw) return `${node.type === 'engine' ? 'What next(e) gave' : nameOf(node)} ${flaw}.`
    const inside = [...above, node]
    for (const child of node.children ?? []) {
      const childFlaw = this.visit(child, inside)
      if (childFlaw) return childFlaw
    }
    return undefined
  }

  #misplacement({ type, props, hover }: UiElement, above: readonly UiElement[]): string | undefined {
    const { component, elements } = this.#place
    const parent = above.at(-1)
    if (parent && INLINE.includes(parent.type) && !INLINE.includes(type))
      return `cannot be inside ${nameOf(parent)}`
    if (!IN_BUTTON.includes(type) && above.some(one => one.type === 'Button'))
      return 'cannot be inside a Button'
    if (type === 'engine') {
      this.engineNodes++
      const confining = CONFINING.find(name => above.some(one => one.props && name in one.props))
      return confining && `cannot be inside a Box that sets \`${confining}\``
    }
    const { only } = COMPONENTS[component]
    if (!elements.includes(type)) return 'is not an element of this surface'
    if (only ? !only.includes(type) : type === 'Shader') return `cannot be drawn in ${component}`
    if (only && hover) return `takes no \`hover\` in ${component}`
    if (props?.anchor && component !== 'BesidePrompt') return 'takes `anchor` in BesidePrompt alone'
    return props?.overflowY && component !== 'Pane' ? 'takes `overflowY` in a Pane alone' : undefined
  }

  #repeat(element: UiElement): string | undefined {
    const { type, props } = element
    if (props?.overflowY) return this.#isNew('scroll') ? undefined : 'is the second Box with `overflowY`'
    if (!KEYED_ONCE.includes(type) || props?.key === undefined) return undefined
    return this.#isNew(`${ownerOf(element)} ${nameOf(element)}`)
      ? undefined
      : 'is drawn twice, and each needs its own key'
  }

  #isNew(key: string): boolean {
    return !this.#keys.has(key) && Boolean(this.#keys.add(key))
  }
}

function isElement(node: unknown): node is UiElement {
  if (!isFields(node)) return false
  const { type, props = {}, hover = {}, children = [] } = node
  return typeof type === 'string' && isFields(props) && isFields(hover) && Array.isArray(children)
}

function ownFlaw({ type, props = {}, children, press }: UiElement): string | undefined {
  if (children?.length && !CONTAINERS.includes(type)) return 'takes no children'
  if (CONTROLS.includes(type) && !press) return 'has no handler'
  const flaw = propsFlaw(props, PROPS[type] ?? {})
  if (flaw) return flaw
  if (type === 'Raster') return rasterFlaw(props)
  if (type === 'Image') return imageFlaw(props)
  const floats = isAbsolute(props) || children?.some(child => isElement(child) && isAbsolute(child.props))
  return 'blur' in props && !floats
    ? 'takes `blur` only when it, or a child, is positioned absolutely'
    : undefined
}

function isAbsolute(props: Fields | undefined): boolean {
  return props?.position === 'absolute'
}

function hoverFlaw(element: UiElement, above: readonly UiElement[]): string | undefined {
  const { type, hover, props = {} } = element
  if (!hover) return undefined
  const flaw = propsFlaw(hover, HOVER_PROPS[type] ?? {})
  if (flaw) return `has a \`hover\` that ${flaw}`
  if (hover.display && props.display !== 'none') return 'is revealed by `hover`, but is not hidden'
  if (hover.borderStyle && !props.borderStyle) return 'has no border for `hover` to restyle'
  if (OFFSETS.some(side => side in hover) && !isAbsolute(props))
    return 'is moved by `hover`, but is not positioned absolutely'
  if (hover.scope) return undefined
  const area = [...above, element].findLast(one => one.type === 'Box' && one.props?.key !== undefined)
  if (!area) return 'has a `hover`, but neither a `scope` nor a Box with a key around it'
  return area.props?.display === 'none'
    ? 'has a `hover` whose keyed Box is hidden, so nothing can point at it'
    : undefined
}
