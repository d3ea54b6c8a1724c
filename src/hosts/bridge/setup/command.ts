import { fileURLToPath } from 'node:url'
import type { AgentEvent } from '../agents/agent.ts'
import { AGENTS, type AgentName } from '../agents/index.ts'
import { bridgesFolder } from '../config.ts'

const CLIENT = 'bridge-client.cjs'

/**
 * The shell command for one event. What follows `||` needs neither Node.js nor hookchain, so the agent still
 * refuses, with the way out, when they are gone. Both agents take exit code 2 for a refusal and 1 for a warning.
 */
export function commandFor(name: AgentName, dataDir: string, { guards }: AgentEvent): string {
  const client = fileURLToPath(new URL(CLIENT, import.meta.url))
  const consequence = guards
    ? `This ${guards} is held back, since its hooks did not run.`
    : 'The hooks did not run.'
  const wayOut = `If that lasts, the user can run "hookchain status ${name}" in a terminal, or remove the hookchain entries from ${AGENTS[name].hooksFile()}.`
  const run = [process.execPath, client, bridgesFolder(dataDir), name].map(quote).join(' ')
  return `${run} || /bin/sh -c 'echo "$@" >&2; exit ${guards ? 2 : 1}' - ${quote(`${consequence} ${wayOut}`)}`
}

/** True for a command that any installation of hookchain wrote. */
export function isBridgeCommand(command: unknown): boolean {
  return typeof command === 'string' && command.includes(`/${CLIENT}' `)
}

/**
 * Quotes a word for sh and fish alike. Gemini CLI expands `$NAME` in its settings, whatever the quotes, so no
 * name may follow a `$`.
 */
function quote(word: string): string {
  return `'${word.replace(/['\\$]/g, character => `'\\${character}'`)}'`
}
