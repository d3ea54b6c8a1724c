import { resolve } from 'node:path'
import type { BridgeConfig } from '../../hosts/bridge/config.ts'
import { defaultDataDir } from '../../system/data-dir.ts'
import type { SourceFlags } from '../sources.ts'

export type BridgeFlags = Pick<SourceFlags, 'plugin' | 'settings' | 'managedSettings' | 'dataDir'>

export type Sources = Pick<BridgeConfig, 'plugins' | 'settings' | 'managedSettings'>

export function dataDirOf({ dataDir = defaultDataDir() }: BridgeFlags): string {
  return resolve(dataDir)
}

/** The sources that the flags name, as absolute paths. */
export function namedSources({ plugin = [], settings = [], managedSettings = [] }: BridgeFlags): Sources {
  const absolute = (paths: readonly string[]): string[] => paths.map(path => resolve(path))
  return {
    plugins: absolute(plugin),
    settings: absolute(settings),
    managedSettings: absolute(managedSettings),
  }
}

export function pathsOf({ plugins, settings, managedSettings }: Sources): string[] {
  return [...plugins, ...settings, ...managedSettings]
}

export function union(one: Sources, other: Sources): Sources {
  return combine(one, other, (some, more) => [...new Set([...some, ...more])])
}

export function difference(one: Sources, other: Sources): Sources {
  return combine(one, other, (some, less) => some.filter(path => !less.includes(path)))
}

function combine(one: Sources, other: Sources, join: (one: string[], other: string[]) => string[]): Sources {
  return {
    plugins: join(one.plugins, other.plugins),
    settings: join(one.settings, other.settings),
    managedSettings: join(one.managedSettings, other.managedSettings),
  }
}
