import { onTestFinished } from 'vitest'
import { makeFolder, makePlugin } from '../support/project.ts'
import { DEV, Terminal } from '../support/terminal.js'

export { KEYS } from '../support/terminal.js'

/** A terminal with a throwaway HOME, which is closed when the test ends. */
export function openTerminal(command, options = {}) {
  const terminal = new Terminal(command, { ...options, env: { HOME: makeFolder(), ...options.env } })
  onTestFinished(() => terminal.close())
  return terminal
}

/** `hookchain dev` in the folder of a new plugin named `subject`, once its session runs. */
export async function playWith(plugin, { args = [], ...options } = {}) {
  const root = makePlugin('subject', plugin)
  const terminal = openTerminal([...DEV, ...args], { cwd: root, ...options })
  await terminal.sees('watching for saves')
  return Object.assign(terminal, { root })
}

/** A mod whose `/open` opens a pane that shows `tree`. `say` shows a text in the status line. */
export function paneMod(tree, { before = '', hooks = '', pane = '' } = {}) {
  return `${before}
export function register(on) {
  on('session.start', async ($, e, next) => {
    await $.command.register({ name: 'open', description: 'Opens the pane' })
    return next(e)
  })
  on('command.run', async $ => {
    await $.ui.open({ id: 'main', title: 'The pane', focus: true, ${pane} })
    return {}
  })
  on('ui.render', { component: 'Pane' }, ($, e) => {
    const { Box, Text, Button, Input, Select, Markdown, Client, Raster } = $.ui.resolve(e)
    const say = text => $.ui.status(text)
    const redraw = () => $.ui.invalidate('ui.render')
    return ${tree}
  })
  ${hooks}
}
`
}

export function jsxPlugin(source, files = {}) {
  return {
    files: { 'hooks/hooks.json': { modules: ['./register.jsx'] }, 'hooks/register.jsx': source, ...files },
  }
}

/** `playWith` such a mod, with its pane open. */
export async function playWithPane(source, { files, ...options } = {}) {
  const terminal = await playWith(jsxPlugin(source, files), options)
  await terminal.sees('Opens the pane')
  terminal.enter('/open')
  await terminal.sees('ctrl+x close pane')
  return terminal
}
