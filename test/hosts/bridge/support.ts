import { execFile } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { hookchain } from '../../support/cli.ts'
import { makeFolder } from '../../support/project.ts'

export const HOOKS_FILES = { codex: '.codex/hooks.json', gemini: '.gemini/settings.json' }

/** A HOME with no agent on its PATH. Removing it at the test's end also ends any resident process. */
export function makeHome(agent, files = {}) {
  const home = makeFolder(files)
  const env = { HOME: home, PATH: makeFolder() }
  return {
    home,
    file: join(home, HOOKS_FILES[agent]),
    config: join(home, `.local/share/hookchain/bridges/${agent}.json`),
    socket: join(home, `.local/share/hookchain/bridges/${agent}.sock`),
    cli: (command, ...flags) => hookchain([command, agent, ...flags], { env }),
  }
}

/** Installs the plugins. `fire` then runs the installed command for an event, as the agent would. */
export async function installBridge(agent, plugins, ...flags) {
  const place = makeHome(agent)
  const cwd = makeFolder()
  const installed = await place.cli('install', ...plugins.flatMap(plugin => ['--plugin', plugin]), ...flags)
  expect(installed).toMatchObject({ code: 0, stderr: '' })

  function fire(event, fields = {}, env = {}) {
    const { command } = JSON.parse(readFileSync(place.file, 'utf8')).hooks[event][0].hooks[0]
    const payload = { session_id: 'one', cwd, hook_event_name: event, ...fields }
    const options = { cwd, env: { PATH: process.env.PATH, HOME: place.home, ...env }, maxBuffer: 2 ** 26 }
    return new Promise(resolve => {
      const child = execFile('/bin/sh', ['-c', command], options, (_error, stdout, stderr) =>
        resolve({ code: child.exitCode, output: stdout ? JSON.parse(stdout) : undefined, stderr }),
      )
      child.stdin.on('error', () => {}).end(typeof fields === 'string' ? fields : JSON.stringify(payload))
    })
  }
  return { ...place, cwd, fire, installed }
}

/** The fields of a Codex shell call. */
export function bash(command, tool_use_id = 'call') {
  return { tool_name: 'Bash', tool_input: { command }, tool_use_id }
}

export function denialIn({ output }) {
  return output?.hookSpecificOutput?.permissionDecisionReason
}

export function isRunning(pid) {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}
