// Sets up the real Codex and Gemini CLI as a person would, with one `hookchain install`.
import { spawn } from 'node:child_process'
import { appendFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { expect, onTestFinished } from 'vitest'
import { hookchain } from '../../support/cli.ts'
import { makeFolder, writeFiles } from '../../support/project.ts'
import { startScriptedModel } from '../scripted-model.ts'
import { heardIn } from '../suite.ts'
import { environment, runProgram } from './program.ts'

export const codex = {
  name: 'codex',
  shell: cmd => ({ tool: 'exec_command', input: { cmd } }),
  // With a model that it does not know, Codex does not offer `apply_patch`.
  files: url => ({
    '.codex/config.toml': `model = "gpt-5.5"
model_provider = "local"
analytics.enabled = false
[model_providers.local]
name = "local"
base_url = "${url}/v1"
env_key = "MADE_UP_KEY"
wire_api = "responses"
`,
  }),
  env: () => ({ MADE_UP_KEY: 'x' }),
  args: prompt => ['exec', '--skip-git-repo-check', '--sandbox', 'danger-full-access', prompt],
  approve: trustHooks,
}

export const gemini = {
  name: 'gemini',
  shell: command => ({ tool: 'run_shell_command', input: { command } }),
  files: () => ({
    '.gemini/settings.json': {
      security: { auth: { selectedType: 'gemini-api-key' } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false },
    },
  }),
  env: url => ({ GEMINI_API_KEY: 'x', GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_TRUST_WORKSPACE: 'true' }),
  args: prompt => ['--model', 'gemini-2.5-flash', '--yolo', '--prompt', prompt],
}

/** Installs the plugins in a new HOME, whose agent talks to a model that gives `steps`. */
export async function setUp(
  agent,
  plugins,
  steps,
  { cwd = makeFolder(), home = makeFolder(), isApproved = true, flags = [] } = {},
) {
  const { url, requests } = await startScriptedModel(steps)
  writeFiles(home, agent.files(url))
  const bridges = join(home, '.local/share/hookchain/bridges')
  onTestFinished(() => rmSync(bridges, { recursive: true, force: true }))
  const cli = (command, ...args) => hookchain([command, agent.name, ...args], { cwd, env: environment(home) })

  const installed = await cli('install', ...plugins.flatMap(plugin => ['--plugin', plugin]), ...flags)
  expect(installed).toMatchObject({ code: 0, stderr: '' })
  if (isApproved) await agent.approve?.(home)

  async function converse(prompt = 'Hello.') {
    const ended = await runProgram(agent.name, agent.args(prompt), { cwd, home, env: agent.env(url) })
    return { ...ended, heard: heardIn(requests) }
  }
  return { cwd, home, bridges, requests, installed, cli, converse }
}

export function driverOf(agent) {
  return {
    async run({ plugins, cwd, commands }) {
      const { converse } = await setUp(agent, plugins, commands.map(agent.shell), { cwd })
      return (await converse()).heard
    },
  }
}

/** Does what a person does under /hooks. */
export async function trustHooks(home) {
  const server = spawn('codex', ['app-server'], { env: environment(home), stdio: ['pipe', 'pipe', 'ignore'] })
  const messages = [
    { id: 1, method: 'initialize', params: { clientInfo: { name: 'test', version: '1' } } },
    { method: 'initialized' },
    { id: 2, method: 'hooks/list', params: { cwds: [home] } },
  ]
  server.stdin.write(messages.map(message => `${JSON.stringify(message)}\n`).join(''))
  for await (const line of createInterface({ input: server.stdout })) {
    const { id, result } = JSON.parse(line)
    if (id !== 2) continue
    for (const { key, currentHash } of result.data[0].hooks) {
      const table = `[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"\n`
      appendFileSync(join(home, '.codex/config.toml'), table)
    }
    server.kill()
  }
}
