import type { Hook } from '../../chain/hook.ts'
import { findMismatch, withOwner } from '../../chain/matcher.ts'
import type { World } from '../../mods/sandbox/world.ts'
import type { RenderSite } from '../site.ts'
import { COMPONENTS, type Component } from '../tree/components.ts'

/** The hooks that are asked about one of the engine's components. */
export function hooksFor(world: World, component: Component): readonly Hook[] {
  const hooks = world.hooksOn('ui.render')
  if (!COMPONENTS[component].isOptIn) return hooks
  const isList = component.endsWith('List')
  return hooks.filter(({ matcher, pattern }) =>
    matcher ? [matcher.fields.component].flat().includes(component) : isList && pattern !== 'ui.render',
  )
}

/** The hooks that are asked about a plugin's component. Its owner draws it, so the owner's come last. */
export function hooksForPlugin(world: World, owner: string): Hook[] {
  const hooks = world.hooksOn('ui.render').filter(({ matcher }) => matcher?.fields.plugin !== undefined)
  return hooks.toSorted((a, b) => Number(a.link.name === owner) - Number(b.link.name === owner))
}

/** The plugins that may draw a part of their own at a site, in the order of the chain. */
export function drawersAt(world: World, site: RenderSite): string[] {
  const hooks = hooksFor(world, site.component).filter(({ matcher, link }) => {
    const e = { ...site, plugin: link.name }
    return !findMismatch(withOwner(matcher, link.name, e)?.fields ?? {}, e, true)
  })
  return [...new Set(hooks.map(({ link }) => link.name))]
}

/** Whether a plugin's `$.ui.invalidate` concerns a site. Props are not compared, since a hook above may rewrite them. */
export function mayDraw(world: World, plugin: string, site: RenderSite): boolean {
  const { list } = COMPONENTS[site.component]
  return world.hooksOn('ui.render').some(({ matcher, link }) => {
    if (link.name !== plugin) return false
    const { plugin: owner, props: _props, viewport: _viewport, ...fields } = matcher?.fields ?? {}
    // A plugin's own component can be anywhere.
    if (owner !== undefined) return true
    return [site.component, list].some(component => !findMismatch(fields, { ...site, component }, true))
  })
}
