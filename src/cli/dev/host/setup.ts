import { existsSync, statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import type { EngineOptions } from '../../../session/options.ts'
import { engineOptions, type SourceFlags } from '../../sources.ts'

export interface DevFlags extends SourceFlags {
  readonly realTools?: boolean
  readonly realModel?: boolean
}

/** What the command line asks for. */
export interface Setup {
  readonly options: EngineOptions
  readonly cwd: string
  /** The plugin folders and settings files that it names. */
  readonly watched: readonly string[]
  readonly hasRealTools: boolean
}

/** Throws, with the remedy, when there is nothing to play with. */
export function setupOf(dir: string | undefined, flags: DevFlags): Setup {
  const { plugin = [], settings = [], managedSettings = [], discover } = flags
  const hasSources = discover || plugin.length + settings.length + managedSettings.length > 0
  const plugins = [...(dir === undefined && hasSources ? [] : [dir ?? '.']), ...plugin]
  for (const folder of plugins) {
    if (!['.claude-plugin/plugin.json', 'hooks/hooks.json'].some(part => existsSync(join(folder, part))))
      throw new Error(
        `${resolve(folder)} is not a plugin's folder. Name one, or make one with \`hookchain init\`.`,
      )
  }
  const missing = [...settings, ...managedSettings].find(file => !existsSync(file))
  if (missing) throw new Error(`The settings file ${resolve(missing)} does not exist.`)
  const cwd = resolve(flags.cwd ?? '.')
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
    throw new Error(`--cwd: ${cwd} is not a folder.`)

  const options = engineOptions({ ...flags, plugin: plugins })
  if (flags.realModel && !options.host?.model)
    throw new Error('--real-model needs ANTHROPIC_API_KEY. Set it.')
  return {
    options: { ...options, host: flags.realModel ? options.host : {} },
    cwd,
    watched: [...plugins, ...settings, ...managedSettings],
    hasRealTools: flags.realTools === true,
  }
}
