import type { Future, Routine } from '../../chain/future.ts'
import { type Fields, isFields } from '../../events/data.ts'
import { ENGINE } from '../../events/origin.ts'
import type { World } from '../../mods/sandbox/world.ts'
import type { RenderSite } from '../site.ts'
import { adapt, clipText, spellWeights } from '../tree/adapt.ts'
import { COMPONENTS, type Component } from '../tree/components.ts'
import { column, mapTree, type UiElement } from '../tree/element.ts'
import { drawersAt, hooksFor } from './audience.ts'
import type { Frame } from './frame.ts'

/** One plugin's part of a site at which each is asked apart. */
interface Part {
  readonly plugin: string
  readonly tree: UiElement
}

/** Asks the hooks for a frame's tree, and gives it as the surface is to be handed it. */
export function* render(world: World, frame: Frame): Routine<UiElement> {
  const { site } = frame
  try {
    const drawn = COMPONENTS[site.component].isPerPlugin
      ? yield* gather(world, frame)
      : yield* ask(world, frame, site)
    const tree = adapt(clipText(drawn), site.surface)
    return site.surface === 'terminal' ? tree : spellWeights(tree)
  } finally {
    frame.isSettled = true
  }
}

function ask(world: World, frame: Frame, site: RenderSite): Future<UiElement> {
  return world.call(
    'ui.render',
    { ...site },
    {
      hooks: hooksFor(world, site.component),
      scope: frame.enter({ origin: ENGINE, stack: [] }),
      bottom: ({ props }) => ({ type: 'engine', ref: frame.beneath.push(props as Fields) }),
    },
  ) as Future<UiElement>
}

function* gather(world: World, frame: Frame): Routine<UiElement> {
  const { plugin: _owner, ...site } = frame.site
  const asked = drawersAt(world, site).map(plugin => ({
    plugin,
    answer: ask(world, frame, { ...site, plugin }),
  }))
  const parts: Part[] = []
  for (const { plugin, answer } of asked) {
    const tree = yield* answer
    if (tree.type !== 'engine') parts.push({ plugin, tree: tree.type === 'Progress' ? column([tree]) : tree })
  }
  const list = COMPONENTS[site.component].list as Component | undefined
  if (!list) return stack(site.component, parts) ?? { type: 'engine', ref: 0 }

  const props =
    list === 'AbovePromptList' ? { ...site.props, rows: parts } : { plugins: parts.map(part => part.plugin) }
  const firstRef = frame.beneath.length + 1
  const arranged = yield* ask(world, frame, { ...site, component: list, props })
  return mapTree(arranged, element => {
    if (element.type !== 'engine') return element
    const order = Number(element.ref) >= firstRef ? frame.beneath[Number(element.ref) - 1] : undefined
    return stack(site.component, inOrder(parts, order?.rows ?? order?.plugins)) ?? element
  })
}

/** A hook at a list may hide and reorder the parts, but not forge one. */
function inOrder(parts: readonly Part[], listed: unknown): Part[] {
  const names = Array.isArray(listed) ? listed.map(one => (isFields(one) ? one.plugin : one)) : []
  return [...new Set(names)].flatMap(name => parts.filter(part => part.plugin === name))
}

function stack(component: Component, parts: readonly Part[]): UiElement | undefined {
  const trees = parts.map(part => part.tree)
  if (parts.length === 0) return undefined
  if (component === 'Underlay') return { type: 'Box', props: {}, children: trees }
  if (component !== 'BesidePrompt') return parts.length === 1 ? trees[0] : column(trees)
  const cells = parts.map(({ plugin, tree }) => ({ type: 'Box', part: { plugin }, children: [tree] }))
  return { type: 'Box', children: cells }
}
