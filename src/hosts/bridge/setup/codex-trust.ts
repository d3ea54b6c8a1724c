// Codex skips a hook that the person has not trusted, and says nothing. Only Codex can tell which those are.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { homedir } from 'node:os'
import { createInterface } from 'node:readline'
import * as v from 'valibot'
import manifest from '../../../../package.json' with { type: 'json' }
import { messageOf } from '../../../events/data.ts'
import { type Problem, problem, type Site } from '../../../events/problem.ts'
import { isBridgeCommand } from './command.ts'

const PATIENCE_MS = 20_000
const LISTING_ID = 2

const HOOK = v.object({ command: v.nullish(v.string()), enabled: v.boolean(), trustStatus: v.string() })
const LISTING = v.object({ hooks: v.array(HOOK), warnings: v.array(v.string()) })
const RESPONSE = v.object({ result: v.object({ data: v.tuple([LISTING]) }) })

/** What keeps Codex from running the bridge's `count` hooks. */
export async function codexObstacles(site: Site, count: number): Promise<Problem[]> {
  try {
    const { hooks, warnings } = await listHooks()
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
  } catch (error) {
    const message = `Codex could not be asked whether it trusts the bridge's hooks (${messageOf(error)}).`
    return [problem('bridge-trust-unknown', site, message)]
  }
}

async function listHooks(): Promise<v.InferOutput<typeof LISTING>> {
  const codex = spawn('codex', ['app-server'], {
    stdio: ['pipe', 'pipe', 'ignore'],
    signal: AbortSignal.timeout(PATIENCE_MS),
  })
  await once(codex, 'spawn')
  // A timeout also ends its output, which is reported below.
  codex.on('error', () => {})
  const messages = [
    {
      id: 1,
      method: 'initialize',
      params: { clientInfo: { name: manifest.name, version: manifest.version } },
    },
    { method: 'initialized' },
    { id: LISTING_ID, method: 'hooks/list', params: { cwds: [homedir()] } },
  ]
  codex.stdin.on('error', () => {}).write(messages.map(message => `${JSON.stringify(message)}\n`).join(''))
  try {
    for await (const line of createInterface({ input: codex.stdout })) {
      const response = JSON.parse(line)
      if (response.id === LISTING_ID) return v.parse(RESPONSE, response).result.data[0]
    }
    throw new Error('`codex app-server` gave no answer')
  } finally {
    codex.kill()
  }
}
