import type { Fields } from '../events/data.ts'
import type { Surface, Viewport } from '../events/types/records.ts'
import type { Component } from './tree/components.ts'

/** One instance of a component on one surface. */
export interface Address {
  readonly surface: Surface
  readonly component: Component
  readonly requestId: string
}

/** All that a `ui.render` hook is told. */
export interface RenderSite extends Address {
  readonly viewport?: Viewport
  readonly props: Fields
  /** Whose drawing it is, as a pane is its opener's. */
  readonly plugin?: string
}

export function addressOf({ surface, component, requestId }: Address): Address {
  return { surface, component, requestId }
}

export function describeAddress({ surface, component, requestId }: Address): string {
  return `${component} ${requestId} on the ${surface} surface`
}
