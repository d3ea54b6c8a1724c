import { join } from 'node:path'
import { loadConfiguration } from '../../src/config/load.ts'
import { commands, makeFolder } from '../support/project.ts'

export const USER = 'home/.claude/settings.json'
export const PROJECT = 'project/.claude/settings.json'
export const LOCAL = 'project/.claude/settings.local.json'
export const MANAGED = 'managed/managed-settings.json'

/** Settings with one PreToolUse handler, which tests know by its command. */
export function guard(command) {
  return { hooks: { PreToolUse: commands(command) } }
}

/** The files of a plugin in `folder`, with a mod and one handler whose command is the folder. */
export function pluginFiles(folder, manifest) {
  return {
    [`${folder}/.claude-plugin/plugin.json`]: manifest,
    [`${folder}/hooks/hooks.json`]: { ...guard(folder), modules: ['./register.js'] },
    [`${folder}/hooks/register.js`]: 'export const register = () => {}',
  }
}

/** Discovers the made-up machine in `root`, which has `home`, `project` and `managed` folders. */
export function discoverIn(root, options) {
  return loadConfiguration({
    discover: true,
    env: { HOME: join(root, 'home') },
    projectDir: join(root, 'project'),
    managedDir: join(root, 'managed'),
    ...options,
  })
}

export function discover(files, options) {
  return discoverIn(makeFolder(files), options)
}

export const commandsOf = ({ handlers }) => handlers.map(handler => handler.command)
export const codesOf = ({ problems }) => problems.map(problem => problem.code)
export const modsOf = ({ plugins }) => plugins.filter(plugin => plugin.module).map(plugin => plugin.name)

/** The LoadError that `load` throws. */
export function failureOf(load) {
  try {
    load()
  } catch (error) {
    if (error.name === 'LoadError') return error
    throw error
  }
  throw new Error('It loaded.')
}
