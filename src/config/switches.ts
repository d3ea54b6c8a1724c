import { whyUnsupported } from './handlers.ts'
import { type Layer, managedOf, mergedList, type SettingName, strongest } from './settings.ts'
import type {
  Configuration,
  DisabledHandler,
  Handler,
  HandlerSettings,
  HandlerSource,
  Plugin,
  Switches,
} from './types.ts'

/** The names in settings of Claude Code's built-in guard, whose rules the engine applies itself. */
const GUARD_IDS: readonly string[] = ['sec-default@builtin', 'cc-plugin-sec-default@builtin']

export function readSwitches(layers: readonly Layer[], isSafeMode: boolean): Switches {
  const managed = managedOf(layers)
  // A project may switch hooks off, but not back on over the user's head.
  const others = layers.filter(
    ({ kind, settings }) => kind !== 'managed' && (kind !== 'project' || settings.disableAllHooks),
  )
  // A managed `false` is the organization's word that hooks stay on.
  const isDecided = strongest(managed, 'disableAllHooks') !== undefined
  return {
    everything: whySet(managed, 'disableAllHooks'),
    unmanaged:
      (isSafeMode ? 'safe mode is on' : undefined) ??
      whySet(managed, 'allowManagedHooksOnly') ??
      (isDecided ? undefined : whySet(others, 'disableAllHooks')),
    standalone: whyPluginOnly(layers, 'hooks'),
    userMods: whyManagedModsOnly(managed),
  }
}

/** Why only plugins and the organization may bring this kind of thing. */
export function whyPluginOnly(layers: readonly Layer[], kind: 'hooks' | 'mcp'): string | undefined {
  const name = 'strictPluginOnlyCustomization'
  const layer = layers.findLast(({ settings: { [name]: kinds } }) =>
    Array.isArray(kinds) ? kinds.includes(kind) : kinds,
  )
  return layer && describeSetting(layer, name)
}

function whySet(layers: readonly Layer[], name: SettingName): string | undefined {
  const layer = strongest(layers, name)
  return layer?.settings[name] ? describeSetting(layer, name) : undefined
}

function whyManagedModsOnly(managed: readonly Layer[]): string | undefined {
  const name = 'allowManagedModsOnly'
  const last = managed
    .flatMap(layer =>
      GUARD_IDS.map(id => ({ layer, at: layer.root.at('pluginConfigs', id, 'options', name) })),
    )
    .findLast(({ at }) => at.isPresent)
  return last && last.at.value !== false ? describeSetting(last.layer, name, last.at.line) : undefined
}

function describeSetting({ kind, root }: Layer, name: string, line = root.at(name).line): string {
  return `"${name}" is set in ${kind} settings${root.file && ` (${root.file}:${line})`}`
}

/** Managed settings seat the guard, unless they give a `prependPlugins` without it. */
export function isGuardSeated(layers: readonly Layer[]): boolean {
  const managed = managedOf(layers)
  const listing = strongest(managed, 'prependPlugins')
  if (!listing) return managed.length > 0
  if (mergedList(managed, 'prependPlugins')?.some(id => GUARD_IDS.includes(id))) return true
  const message = `"prependPlugins" leaves out the guard, so a user's mod can lift any denial but a managed one.`
  listing.reader.report('guard-unseated', listing.root.at('prependPlugins'), message)
  return false
}

/** Whether handlers from here are the organization's or the host's own. */
export function isProtected({ kind, scope, plugin }: HandlerSource): boolean {
  return kind === 'managed' || scope === 'managed' || plugin?.isProtected === true
}

/** Keeps a user's PATH, NODE_OPTIONS or empty allow-list away from the organization's handlers. */
export function settingsFor(configuration: Configuration, source: HandlerSource): HandlerSettings {
  return isProtected(source) ? configuration.managed : configuration
}

/** Enabled by managed settings is not enough: a user may have added the marketplace that it came from. */
export function isOrganizationMod({ isProtected, tier }: Plugin): boolean {
  return isProtected && tier !== 'user'
}

export function whyModIsOff(
  { everything, unmanaged, userMods }: Switches,
  plugin: Plugin,
): string | undefined {
  if (plugin.tier === 'builtin') return undefined
  return everything ?? (isOrganizationMod(plugin) ? undefined : (unmanaged ?? userMods))
}

function whyHandlerIsOff(switches: Switches, source: HandlerSource): string | undefined {
  if (source.kind === 'agent' && source.plugin) return "the hooks of a plugin's subagent never run"
  if (isProtected(source)) return switches.everything
  return switches.everything ?? switches.unmanaged ?? (source.plugin ? undefined : switches.standalone)
}

export interface SortedHandlers {
  readonly handlers: readonly Handler[]
  readonly disabled: readonly DisabledHandler[]
}

/** Parts the handlers that may run from those that may not. */
export function applySwitches(switches: Switches, all: readonly Handler[]): SortedHandlers {
  const handlers: Handler[] = []
  const disabled: DisabledHandler[] = []
  for (const handler of all) {
    const why = whyHandlerIsOff(switches, handler.source) ?? whyUnsupported(handler)
    if (why) disabled.push({ handler, why })
    else handlers.push(handler)
  }
  return { handlers, disabled }
}
