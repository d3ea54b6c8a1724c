// Everything that would keep a bridge's hooks from holding.
import { isDeepStrictEqual } from 'node:util'
import type { Document } from '../../../config/files/document.ts'
import { parseJson } from '../../../config/files/json.ts'
import { type Problem, problem, type Site } from '../../../events/problem.ts'
import { HookEngine } from '../../../session/engine.ts'
import type { PluginInfo } from '../../../session/types.ts'
import { unraisedHooks } from '../../unraised.ts'
import { HOOK_NAME } from '../agents/gemini.ts'
import { AGENTS, type AgentName } from '../agents/index.ts'
import { type BridgeConfig, engineOptionsOf } from '../config.ts'
import { codexObstacles } from './codex-obstacles.ts'
import { entriesFor, findEntries, readHooksFile } from './hooks-file.ts'

export interface HooksReview {
  readonly plugins: readonly PluginInfo[]
  readonly hookCount: number
  readonly problems: readonly Problem[]
}

/** Loads the hooks as the resident process will. Rejects with a LoadError if it could not. */
export async function reviewHooks(
  name: AgentName,
  config: BridgeConfig,
  dataDir: string,
): Promise<HooksReview> {
  const problems: Problem[] = []
  const onProblem = (found: Problem): number => problems.push(found)
  const engine = await HookEngine.create({ ...engineOptionsOf(config), dataDir, onProblem })
  await engine.close()
  const { plugins, hooks, loaded } = engine
  const mods = hooks.filter(({ kind }) => kind === 'mod')
  problems.push(...unraisedHooks(name, mods, loaded.configuration.handlers))
  return { plugins, hookCount: hooks.length, problems }
}

/** Whether the agent will run this installation's client at every event. */
export async function reviewAgent(name: AgentName, dataDir: string): Promise<Problem[]> {
  const file = AGENTS[name].hooksFile()
  const site = { plugin: '', file, line: 0 }
  const text = readHooksFile(file)
  const [wanted, found] = [entriesFor(name, dataDir), findEntries(text)]
  const stale = [...wanted].filter(([event, group]) => {
    const written = found.filter(entry => entry.event === event).map(entry => entry.group.value)
    return !isDeepStrictEqual(written, [group])
  })
  if (stale.length > 0) {
    const events = stale.map(([event]) => event).join(', ')
    const message = `The bridge's entry is missing, edited or another installation's at ${events}.`
    return [problem('bridge-out-of-date', site, message, `Run \`hookchain install ${name}\`.`)]
  }
  const document = parseJson(text, file)
  const unreadable = misreadBy(name, document, site)
  if (unreadable.length > 0) return unreadable
  return name === 'codex' ? codexObstacles(site, wanted.size) : geminiObstacles(document, site)
}

/** Codex reads strict JSON. Gemini CLI allows comments too. */
function misreadBy(name: AgentName, { leniencies }: Document, site: Site): Problem[] {
  const first = leniencies.find(({ kind }) => name === 'codex' || kind !== 'comment')
  if (!first) return []
  const what = first.kind === 'byte-order-mark' ? 'byte-order mark' : first.kind.replace('-', ' ')
  const message = `${AGENTS[name].title} cannot read a file with a ${what}, so it runs none of these hooks.`
  return [problem('agent-file-unusable', { ...site, line: first.line }, message, `Remove every ${what}.`)]
}

function geminiObstacles({ root }: Document, site: Site): Problem[] {
  const enabled = root.at('hooksConfig', 'enabled')
  const listed = root.at('hooksConfig', 'disabled').items()
  const off = enabled.value === false ? enabled : listed.find(({ value }) => value === HOOK_NAME)
  if (!off) return []
  const message = '"hooksConfig" switches off the bridge\'s hooks.'
  return [problem('bridge-switched-off', { ...site, line: off.line }, message, 'Remove that setting.')]
}
