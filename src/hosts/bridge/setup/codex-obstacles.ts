// Codex skips a hook that the person has not trusted, and says nothing.
import { homedir } from 'node:os'
import * as v from 'valibot'
import { messageOf } from '../../../events/data.ts'
import { type Problem, problem, type Site } from '../../../events/problem.ts'
import { type AskCodex, withCodex } from './codex-server.ts'
import { terminalsSetting } from './codex-terminals.ts'
import { isBridgeCommand } from './command.ts'

const HOOK = v.object({ command: v.nullish(v.string()), enabled: v.boolean(), trustStatus: v.string() })
const LISTING = v.object({
  data: v.tuple([v.object({ hooks: v.array(HOOK), warnings: v.array(v.string()) })]),
})

/** What keeps Codex from running the bridge's `count` hooks, or lets a command past them. */
export async function codexObstacles(site: Site, count: number): Promise<Problem[]> {
  try {
    return await withCodex(async ask => [
      ...(await skippedHooks(ask, site, count)),
      ...(await openTerminals(ask, site)),
    ])
  } catch (error) {
    const message = `Codex could not be asked whether it trusts the bridge's hooks (${messageOf(error)}).`
    return [problem('bridge-trust-unknown', site, message)]
  }
}

async function skippedHooks(ask: AskCodex, site: Site, count: number): Promise<Problem[]> {
  const [{ hooks, warnings }] = v.parse(LISTING, await ask('hooks/list', { cwds: [homedir()] })).data
  const ours = hooks.filter(({ command }) => isBridgeCommand(command))
  const untrusted = ours.filter(({ trustStatus }) => !['trusted', 'managed'].includes(trustStatus)).length
  const off = count - ours.filter(({ enabled }) => enabled).length
  const skipped = (some: number): string => `Codex skips ${some} of the bridge's ${count} hooks`
  return [
    ...(off > 0 ? [problem('bridge-switched-off', site, [`${skipped(off)}.`, ...warnings].join(' '))] : []),
    ...(untrusted > 0
      ? [problem('bridge-untrusted', site, `${skipped(untrusted)} until you trust them.`)]
      : []),
  ]
}

async function openTerminals(ask: AskCodex, site: Site): Promise<Problem[]> {
  if ((await terminalsSetting(ask)) === false) return []
  const message = 'Codex lets the model open a terminal, and no hook sees what it types there.'
  return [problem('bridge-terminals-on', { ...site, file: '' }, message)]
}
