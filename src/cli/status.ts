import { LoadError, type Problem } from '../events/problem.ts'
import { AGENTS, type AgentName } from '../hosts/bridge/agents/index.ts'
import { isListening } from '../hosts/bridge/client/listening.ts'
import { bridgesFolder, configPath, readConfig } from '../hosts/bridge/config.ts'
import { reviewAgent, reviewHooks } from '../hosts/bridge/setup/review.ts'
import { socketOf } from '../hosts/bridge/wire.ts'
import { type BridgeFlags, dataDirOf, difference, namedSources, pathsOf } from './bridge/flags.ts'
import { CAVEATS, printProblems, printSources, reportingFailure, say } from './bridge/print.ts'

/** `hookchain status`. Resolves to 0 when the bridge is in force, with every source that the flags name. */
export function status(name: AgentName, flags: BridgeFlags): Promise<number> {
  const { title, hooksFile } = AGENTS[name]
  return reportingFailure(`The bridge to ${title} cannot work.`, async () => {
    const dataDir = dataDirOf(flags)
    const file = configPath(dataDir, name)
    const config = readConfig(file)
    if (!config) {
      say(
        `There is no bridge to ${title}: ${file} does not exist. Run \`hookchain install ${name} --plugin DIR\`.`,
      )
      return 1
    }
    const missing = pathsOf(difference(namedSources(flags), config))
    const [review, obstacles] = await Promise.all([
      reviewHooks(name, config, dataDir).catch(error =>
        error instanceof LoadError ? error : Promise.reject(error),
      ),
      reviewAgent(name, dataDir),
    ])

    say(verdict(title, review instanceof LoadError, obstacles))
    say(`Entries: ${hooksFile()}`)
    say(`Configuration: ${file}`)
    say(`Resident process: ${(await isRunning(name, dataDir)) ? 'running' : 'starts with the next event'}`)
    if (!(review instanceof LoadError)) printSources(review, config)
    for (const path of missing) say(`Not installed: ${path}`)
    say(CAVEATS[name])
    printProblems([...review.problems, ...obstacles])
    return review instanceof LoadError || missing.length > 0 || obstacles.length > 0 ? 1 : 0
  })
}

function verdict(title: string, isBroken: boolean, obstacles: readonly Problem[]): string {
  if (obstacles.some(({ severity }) => severity === 'error')) return `The bridge to ${title} is not in force.`
  if (isBroken)
    return `The bridge to ${title} refuses every prompt and tool call, since its hooks cannot load.`
  return `The bridge to ${title} is ${obstacles.length > 0 ? 'installed, but may not be in force' : 'in force'}.`
}

async function isRunning(name: AgentName, dataDir: string): Promise<boolean> {
  const cwd = process.cwd()
  process.chdir(bridgesFolder(dataDir))
  return isListening(socketOf(name)).finally(() => process.chdir(cwd))
}
