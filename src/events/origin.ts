/** Outermost first. */
export const TIERS = ['prepend', 'user', 'append', 'builtin', 'core'] as const

export type Tier = (typeof TIERS)[number]
export type PluginTier = Exclude<Tier, 'core'>

/** Who raised a dispatch. */
export interface Origin {
  readonly plugin: string
  readonly tier: Tier
  readonly pluginId?: string
  /** The call answers something that the person did, such as a press. */
  readonly isByPerson?: true
}

export const ENGINE: Origin = { plugin: 'engine', tier: 'core' }

/** The engine speaks under these names in `next.origin` and `next.trace`. */
export const RESERVED_NAMES: readonly string[] = ['engine', 'core', 'managed']

/** Managed plugins are the organization's. */
export function isManaged(tier: Tier): boolean {
  return tier === 'prepend' || tier === 'append'
}
