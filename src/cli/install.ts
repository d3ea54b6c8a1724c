import { AGENTS, type AgentName } from '../hosts/bridge/agents/index.ts'
import {
  type BridgeConfig,
  configPath,
  EMPTY_CONFIG,
  readConfig,
  updateConfig,
} from '../hosts/bridge/config.ts'
import { switchOffTerminals, TERMINALS } from '../hosts/bridge/setup/codex-terminals.ts'
import { entriesFor, readHooksFile, setEntries } from '../hosts/bridge/setup/hooks-file.ts'
import { reviewAgent, reviewHooks } from '../hosts/bridge/setup/review.ts'
import { type BridgeFlags, dataDirOf, namedSources, pathsOf, union } from './bridge/flags.ts'
import { CAVEATS, printProblems, printSources, reportingFailure, say } from './bridge/print.ts'

export interface InstallFlags extends BridgeFlags {
  readonly failClosed?: boolean
  readonly ask?: boolean
}

/** `hookchain install`. It adds to what is installed, so that a second run never drops a guard. */
export function install(name: AgentName, flags: InstallFlags): Promise<number> {
  return reportingFailure('The install failed.', async () => {
    if (process.platform === 'win32') throw new Error('Bridges need Linux or macOS. On Windows, use WSL.')
    if (flags.ask && name === 'codex') throw new Error('Codex does not let a hook ask. Leave out --ask.')
    const { title, hooksFile } = AGENTS[name]
    const dataDir = dataDirOf(flags)
    const config = withFlags(readConfig(configPath(dataDir, name)) ?? EMPTY_CONFIG, flags)
    if (pathsOf(config).length === 0) throw new Error('Name the hooks to run, with --plugin or --settings.')

    // Whatever can be wrong shows before anything is written.
    readHooksFile(hooksFile())
    const review = await reviewHooks(name, config, dataDir)
    await updateConfig(configPath(dataDir, name), latest => withFlags(latest, flags))
    const isEdited = await setEntries(name, entriesFor(name, dataDir))

    say(isEdited ? `Added the bridge to ${hooksFile()}.` : `The bridge is already in ${hooksFile()}.`)
    // If Codex cannot be asked or cannot save, the review below says so.
    if (name === 'codex' && (await switchOffTerminals(dataDir).catch(() => false)))
      say(`Set ${TERMINALS} = false in Codex's config.toml: no hook sees what is typed into a terminal.`)
    printSources(review, config)
    say(isEdited ? `Restart ${title} if it is running. ${CAVEATS[name]}` : CAVEATS[name])
    const obstacles = await reviewAgent(name, dataDir)
    printProblems([...review.problems, ...obstacles])
    // Trust is the person's to give, so it is the next step and no failure.
    return obstacles.some(({ severity, code }) => severity === 'error' && code !== 'bridge-untrusted') ? 1 : 0
  })
}

function withFlags(earlier: BridgeConfig, flags: InstallFlags): BridgeConfig {
  const { failClosed = earlier.failClosed, ask = earlier.ask } = flags
  return { ...earlier, ...union(earlier, namedSources(flags)), failClosed, ask }
}
