// Codex raises no event for what the model types into a command's terminal, so an open `sh` would run anything
// unjudged. With terminals off, a command has no input to type into.
import { existsSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as v from 'valibot'
import { PRIVATE_FILE } from '../../../system/private-files.ts'
import { bridgesFolder } from '../config.ts'
import { type AskCodex, withCodex } from './codex-server.ts'

export const TERMINALS = 'features.unified_exec_tty'

const SETTINGS = v.object({
  config: v.object({ features: v.nullish(v.object({ unified_exec_tty: v.nullish(v.boolean()) })) }),
})

/** Undefined when nobody has chosen, and then terminals are on. */
export async function terminalsSetting(ask: AskCodex): Promise<boolean | undefined> {
  return v.parse(SETTINGS, await ask('config/read', {})).config.features?.unified_exec_tty ?? undefined
}

/** Leaves a person's own choice alone. Resolves to whether it changed the setting. */
export function switchOffTerminals(dataDir: string): Promise<boolean> {
  return withCodex(async ask => {
    if ((await terminalsSetting(ask)) !== undefined) return false
    await set(ask, false)
    writeFileSync(markerIn(dataDir), '', { mode: PRIVATE_FILE })
    return true
  })
}

/** Undoes `switchOffTerminals`, if that changed the setting and it still stands. Resolves to whether it did. */
export async function restoreTerminals(dataDir: string): Promise<boolean> {
  if (!existsSync(markerIn(dataDir))) return false
  return withCodex(async ask => {
    const isOff = (await terminalsSetting(ask)) === false
    if (isOff) await set(ask, null)
    rmSync(markerIn(dataDir))
    return isOff
  })
}

/** Codex edits its own file. `null` removes the key. */
function set(ask: AskCodex, value: false | null): Promise<unknown> {
  return ask('config/value/write', { keyPath: TERMINALS, value, mergeStrategy: 'replace' })
}

/** An empty file, which says that the setting is the bridge's and not the person's. */
function markerIn(dataDir: string): string {
  return join(bridgesFolder(dataDir), 'codex.terminals-off')
}
