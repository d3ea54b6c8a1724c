import { TIERS } from '../events/origin.ts'
import { Located } from './files/document.ts'
import { pluginChoices } from './installed.ts'
import { amend, type Draft, withOptions } from './plugin.ts'
import { type Layer, managedOf, mergedList, protectedLayers } from './settings.ts'
import { isOrganizationMod, whyModIsOff } from './switches.ts'
import type { Switches } from './types.ts'

const LISTS = [
  ['prepend', 'prependPlugins'],
  ['append', 'appendPlugins'],
] as const

/** Settles which plugins load, in which tier and order, with which options. Outermost first. */
export function seatPlugins(opened: readonly Draft[], layers: readonly Layer[], switches: Switches): Draft[] {
  const admitted = withoutNamesakes(withoutDeclined(opened, layers))
  return inTiers(admitted, layers)
    .map(draft => withoutSwitchedOffMod(draft, switches))
    .map(draft => withOptions(draft, optionsFor(draft, layers)))
}

/** A plugin in a skills folder is on until a setting says otherwise. */
function withoutDeclined(drafts: readonly Draft[], layers: readonly Layer[]): Draft[] {
  return drafts.filter(({ plugin }) => {
    const choices = pluginChoices(plugin.isProtected ? protectedLayers(layers) : layers)
    return !plugin.isDiscovered || choices.get(plugin.id)?.isOn !== false
  })
}

/** A name goes to the organization first, then to the caller, then to whoever was found first. */
function claim({ plugin }: Draft): number {
  return [isOrganizationMod(plugin), plugin.isProtected, !plugin.isDiscovered, true].indexOf(true)
}

function withoutNamesakes(drafts: readonly Draft[]): Draft[] {
  const holders = new Map<string, Draft>()
  for (const draft of drafts.toSorted((a, b) => claim(a) - claim(b))) {
    const { plugin, reader, manifest } = draft
    const holder = holders.get(plugin.name)?.plugin
    if (!holder) {
      holders.set(plugin.name, draft)
    } else if (holder.root !== plugin.root) {
      const message = `The plugin in ${holder.root} has the same name, so this one is left out.`
      // The caller cannot know what is installed, so only a clash among its own plugins is its fault.
      if (holder.isDiscovered && !plugin.isProtected)
        reader.report('plugin-name-taken', manifest.at('name'), message)
      else reader.fail('plugin-name-taken', manifest.at('name'), message)
    }
  }
  return drafts.filter(draft => holders.get(draft.plugin.name) === draft)
}

/** Applies `prependPlugins` and `appendPlugins`. Under managed settings, only the organization has a say. */
function inTiers(drafts: readonly Draft[], layers: readonly Layer[]): Draft[] {
  const isManaged = managedOf(layers).length > 0
  const deciding = protectedLayers(layers)
  const unlisted = new Set(drafts)
  const listed: Draft[] = []
  for (const [tier, name] of LISTS) {
    for (const { settings, reader, root } of layers.filter(layer => !deciding.includes(layer))) {
      if (!settings[name]) continue
      reader.report('setting-ignored', root.at(name), `Under managed settings, only those can set "${name}".`)
    }
    for (const id of mergedList(deciding, name) ?? []) {
      // A user's plugin that took a listed id must not rise with it.
      const draft = [...unlisted].find(
        ({ plugin }) => plugin.id === id && (!isManaged || isOrganizationMod(plugin)),
      )
      if (draft) {
        unlisted.delete(draft)
        listed.push(amend(draft, { tier }))
      } else if (!id.endsWith('@builtin')) {
        reportUnseated(id, name, deciding)
      }
    }
  }
  const depth = ({ plugin }: Draft): number => TIERS.indexOf(plugin.tier)
  return [...listed, ...unlisted].sort((a, b) => depth(a) - depth(b))
}

function reportUnseated(id: string, name: (typeof LISTS)[number][1], layers: readonly Layer[]): void {
  const layer = layers.find(({ settings }) => settings[name]?.includes(id))
  if (!layer) return
  const fix =
    layer.kind === 'managed'
      ? 'In managed settings, enable it in "enabledPlugins" and declare its marketplace in "extraKnownMarketplaces".'
      : 'List each loaded plugin once, as name@marketplace.'
  layer.reader.report('setting-ignored', layer.root.at(name), `"${name}" has no plugin ${id} to move.`, fix)
}

function withoutSwitchedOffMod(draft: Draft, switches: Switches): Draft {
  const { plugin, reader } = draft
  const why = whyModIsOff(switches, plugin)
  if (!plugin.module || !why) return draft
  reader.report(
    'mod-switched-off',
    { file: plugin.module, line: 0 },
    `The mod does not load, because ${why}.`,
  )
  return amend(draft, { module: undefined })
}

/** Weakest first. An option could switch a guard off, so users cannot set those of the organization's. */
function optionsFor({ plugin, candidate }: Draft, layers: readonly Layer[]): Located[] {
  const keys = plugin.isDiscovered ? [plugin.id] : [plugin.name, plugin.id]
  const inLayer = ({ settings, root }: Layer): Located[] =>
    settings.pluginConfigs
      ? keys.map(key => root.at('pluginConfigs', key, 'options')).filter(at => at.isPresent)
      : []
  const managed = managedOf(layers)
  const others = layers.filter(layer => !managed.includes(layer))
  const isSealed = plugin.isProtected && managed.length > 0
  for (const layer of isSealed ? others : []) {
    const message = `Only managed settings can set the options of ${plugin.id}.`
    for (const at of inLayer(layer)) layer.reader.report('setting-ignored', at, message)
  }
  return [
    ...(isSealed ? [] : others.flatMap(inLayer)),
    new Located(candidate.options),
    ...managed.flatMap(inLayer),
  ]
}
