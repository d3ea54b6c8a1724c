// Which hooks a bridge loads. `install` writes the file, and a person may edit it.
import { dirname, join, resolve } from 'node:path'
import * as v from 'valibot'
import { Findings, Reader } from '../../config/files/reader.ts'
import { flag, number, objectOf, texts } from '../../config/files/shape.ts'
import type { EngineOptions } from '../../session/options.ts'
import { withLock } from '../../system/lock.ts'
import { PRIVATE_FILE } from '../../system/private-files.ts'

const VERSION = 1

const FIELDS = {
  version: v.literal(VERSION, `${VERSION}, the only format that this version of hookchain reads`),
  plugins: v.optional(texts, []),
  settings: v.optional(texts, []),
  managedSettings: v.optional(texts, []),
  failClosed: v.optional(flag, false),
  /** A person is at the agent's screen, so a hook's `ask` may be put to them. */
  ask: v.optional(flag, false),
  /** How long the resident process outlives its last conversation. */
  idleSeconds: v.optional(v.pipe(number, v.minValue(0, '0 or more')), 300),
}

export type BridgeConfig = Readonly<v.InferOutput<v.ObjectSchema<typeof FIELDS, undefined>>>

export const EMPTY_CONFIG: BridgeConfig = v.parse(v.object(FIELDS), { version: VERSION })

export function bridgesFolder(dataDir: string): string {
  return resolve(dataDir, 'bridges')
}

export function configPath(dataDir: string, agent: string): string {
  return join(bridgesFolder(dataDir), `${agent}.json`)
}

/** Undefined when there is no such file. Throws a LoadError for any fault, since a typo here would drop guards. */
export function readConfig(file: string): BridgeConfig | undefined {
  const findings = new Findings()
  const reader = new Reader(findings, { kind: 'flag', name: '', isRequired: true })
  const root = reader.optional(file)
  const config =
    root && reader.take(objectOf(FIELDS), root, 'invalid-bridge-config', "the bridge's configuration")
  if (root && config) reader.warnOfUnknown(root, Object.keys(FIELDS), "the bridge's configuration")
  if (findings.problems.length > 0) throw findings.toError()
  if (!config) return undefined
  const absolute = (paths: readonly string[]): string[] => paths.map(path => resolve(dirname(file), path))
  const { plugins, settings, managedSettings } = config
  return {
    ...config,
    plugins: absolute(plugins),
    settings: absolute(settings),
    managedSettings: absolute(managedSettings),
  }
}

/** It holds a lock, so that of two installs at once neither drops the other's guard. */
export async function updateConfig(
  file: string,
  change: (config: BridgeConfig) => BridgeConfig,
): Promise<void> {
  const { default: writeFileAtomic } = await import('write-file-atomic')
  await withLock(`${file}.lock`, () => {
    const config = change(readConfig(file) ?? EMPTY_CONFIG)
    return writeFileAtomic(file, `${JSON.stringify(config, null, 2)}\n`, { mode: PRIVATE_FILE })
  })
}

export function engineOptionsOf({
  plugins,
  settings,
  managedSettings,
  failClosed,
}: BridgeConfig): EngineOptions {
  return { plugins, settings, managedSettings, failClosed }
}
