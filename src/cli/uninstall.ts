import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { messageOf } from '../events/data.ts'
import { AGENTS, type AgentName } from '../hosts/bridge/agents/index.ts'
import { bridgesFolder, configPath, EMPTY_CONFIG, readConfig, updateConfig } from '../hosts/bridge/config.ts'
import { restoreTerminals, TERMINALS } from '../hosts/bridge/setup/codex-terminals.ts'
import { setEntries } from '../hosts/bridge/setup/hooks-file.ts'
import { logOf, socketOf } from '../hosts/bridge/wire.ts'
import { type BridgeFlags, dataDirOf, difference, namedSources, pathsOf } from './bridge/flags.ts'
import { reportingFailure, say } from './bridge/print.ts'

/** `hookchain uninstall`. It removes the sources named, or with none named or none left, the whole bridge. */
export function uninstall(name: AgentName, flags: BridgeFlags): Promise<number> {
  return reportingFailure('The uninstall failed.', async () => {
    const dataDir = dataDirOf(flags)
    const named = namedSources(flags)
    if (pathsOf(named).length === 0) return removeBridge(name, dataDir)

    const config = readConfig(configPath(dataDir, name)) ?? EMPTY_CONFIG
    const [unknown] = pathsOf(difference(named, config))
    if (unknown) throw new Error(`${unknown} is not installed. \`hookchain status ${name}\` lists what is.`)
    if (pathsOf(difference(config, named)).length === 0) return removeBridge(name, dataDir)
    await updateConfig(configPath(dataDir, name), latest => ({ ...latest, ...difference(latest, named) }))
    for (const path of pathsOf(named)) say(`Removed ${path} from the bridge to ${AGENTS[name].title}.`)
    return 0
  })
}

async function removeBridge(name: AgentName, dataDir: string): Promise<number> {
  const { title, hooksFile } = AGENTS[name]
  const isEdited = await setEntries(name, new Map())
  rmSync(configPath(dataDir, name), { force: true })
  // The resident process exits when its socket is gone.
  for (const file of [socketOf(name), logOf(name)])
    rmSync(join(bridgesFolder(dataDir), file), { force: true })
  say(
    isEdited
      ? `Removed the bridge from ${hooksFile()}. Restart ${title} if it is running.`
      : `There is no bridge in ${hooksFile()}.`,
  )
  if (name === 'codex') await undoCodexSetting(dataDir)
  return 0
}

async function undoCodexSetting(dataDir: string): Promise<void> {
  try {
    if (await restoreTerminals(dataDir)) say(`Removed ${TERMINALS} from Codex's config.toml.`)
  } catch (error) {
    say(`Remove ${TERMINALS} from Codex's config.toml yourself. Codex could not: ${messageOf(error)}`)
  }
}
