import { expect, test } from 'vitest'
import { commandsOf, discover, guard, LOCAL, MANAGED, modsOf, PROJECT, pluginFiles, USER } from './support.ts'

const PLUGIN = 'home/.claude/skills/p'
const ALL = ['user', 'managed', PLUGIN]
const off = { disableAllHooks: true }
const on = { disableAllHooks: false }
const modsOnly = {
  pluginConfigs: { 'cc-plugin-sec-default@builtin': { options: { allowManagedModsOnly: true } } },
}

function load({ user, project = {}, local = {}, managed, ...options }) {
  const files = {
    [USER]: { ...guard('user'), ...user },
    [PROJECT]: project,
    [LOCAL]: local,
    [MANAGED]: { ...guard('managed'), ...managed },
    ...pluginFiles(PLUGIN, { name: 'p' }),
  }
  return discover(files, { trustProject: true, ...options })
}

test.each([
  ['no switch', {}, ALL, ['p']],
  ["the user's disableAllHooks", { user: off }, ['managed'], []],
  ["the project's disableAllHooks", { project: off }, ['managed'], []],
  ["a project's false over the user's true", { user: off, project: on }, ['managed'], []],
  ["a local false over the user's true", { user: off, local: on }, ALL, ['p']],
  ["a named file's false over the user's true", { user: off, settings: on }, ALL, ['p']],
  ["a managed false over the user's true", { user: off, managed: on }, ALL, ['p']],
  ['a managed disableAllHooks', { managed: off, settings: on }, [], []],
  ['allowManagedHooksOnly', { managed: { allowManagedHooksOnly: true } }, ['managed'], []],
  ["the user's allowManagedHooksOnly", { user: { allowManagedHooksOnly: true } }, ALL, ['p']],
  [
    'plugin-only hooks',
    { managed: { strictPluginOnlyCustomization: ['hooks'] } },
    ['managed', PLUGIN],
    ['p'],
  ],
  ['plugin-only skills', { managed: { strictPluginOnlyCustomization: ['skills'] } }, ALL, ['p']],
  ['allowManagedModsOnly', { managed: modsOnly }, ALL, []],
  ['safe mode', { safeMode: true }, ['managed'], []],
])('with %s', (_what, settings, handlers, mods) => {
  const configuration = load(settings)
  expect(commandsOf(configuration)).toEqual(handlers)
  expect(configuration.disabled).toHaveLength(ALL.length - handlers.length)
  expect(modsOf(configuration)).toEqual(mods)
})

test('what is switched off says which setting did it, and where', () => {
  const { disabled, problems } = load({ local: off })
  const why = expect.stringMatching(
    /"disableAllHooks" is set in local settings \(.*settings\.local\.json:2\)/,
  )
  expect(disabled).toMatchObject([{ why }, { why }])
  expect(problems).toMatchObject([{ code: 'mod-switched-off', plugin: 'p', message: why }])
})
