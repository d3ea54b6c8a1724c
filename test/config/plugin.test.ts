import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { loadConfiguration } from '../../src/config/load.ts'
import { loadPlugin } from '../../src/config/plugin.ts'
import { providesOf } from '../../src/config/provides.ts'
import { commands, makeFolder, makePlugin } from '../support/project.ts'
import { codesOf, commandsOf, failureOf, guard } from './support.ts'

const register = () => {}

test('a plugin without a manifest is named after its folder', () => {
  const root = makeFolder({ 'my guard/hooks/hooks.json': guard('x') })
  const { plugin, handlers } = loadPlugin(join(root, 'my guard'))
  expect(plugin).toMatchObject({ name: 'my-guard', id: 'my-guard@inline', tier: 'user' })
  expect(handlers).toMatchObject([{ plugin: 'my-guard', file: join(root, 'my guard/hooks/hooks.json') }])
})

test('a folder with nothing in it is not taken for a plugin in silence', () => {
  expect(codesOf(loadPlugin(makeFolder()))).toEqual(['plugin-empty'])
})

test.each([
  ['a path', './more.json', ['usual', 'more']],
  ['an object', guard('inline').hooks, ['usual', 'inline']],
  ['a list of both', ['./more.json', guard('inline').hooks], ['usual', 'more', 'inline']],
  ['the usual file again', './hooks/hooks.json', ['usual']],
])('"hooks" in the manifest adds to hooks/hooks.json as %s', (_form, hooks, expected) => {
  const root = makePlugin('p', {
    ...guard('usual'),
    manifest: { hooks },
    files: { 'more.json': guard('more') },
  })
  expect(commandsOf(loadPlugin(root))).toEqual(expected)
})

test.each([
  ['no name', { manifest: { name: undefined } }, 'invalid-manifest'],
  ['a name that is a path', { manifest: { name: '../up' } }, 'invalid-manifest'],
  ['a reserved name', { register, manifest: { name: 'engine' } }, 'plugin-name-reserved'],
  ['an unknown option type', { manifest: { userConfig: { a: { type: 'date' } } } }, 'invalid-manifest'],
  ['a missing hooks file', { manifest: { hooks: './gone.json' } }, 'file-missing'],
  ['a hooks file outside it', { manifest: { hooks: '../hooks.json' } }, 'invalid-manifest'],
  ['a missing module', { files: { 'hooks/hooks.json': { modules: ['./gone.js'] } } }, 'file-missing'],
  ['two modules', { files: { 'hooks/hooks.json': { modules: ['./a.js', './b.js'] } } }, 'invalid-manifest'],
])('a named plugin with %s does not load', (_what, parts, code) => {
  expect(codesOf(failureOf(() => loadPlugin(makePlugin('p', parts))))).toEqual([code])
})

test('a broken manifest does not hide a broken hooks file', () => {
  const root = makeFolder({ '.claude-plugin/plugin.json': '{', 'hooks/hooks.json': '{' })
  expect(failureOf(() => loadPlugin(root)).problems.map(({ file }) => file)).toEqual([
    join(root, '.claude-plugin/plugin.json'),
    join(root, 'hooks/hooks.json'),
  ])
})

test('an empty hooks file draws a warning', () => {
  expect(codesOf(loadPlugin(makePlugin('p', { files: { 'hooks/hooks.json': '' } })))).toEqual([
    'nothing-declared',
  ])
})

test('a plugin with no mod may have a reserved name', () => {
  expect(commandsOf(loadPlugin(makePlugin('core', guard('x'))))).toEqual(['x'])
})

test('a folder named twice loads once, but two folders cannot share a name', () => {
  const root = makePlugin('p', guard('x'))
  expect(commandsOf(loadConfiguration({ plugins: [root, root] }))).toEqual(['x'])
  const error = failureOf(() => loadConfiguration({ plugins: [root, makePlugin('p')] }))
  expect(codesOf(error)).toEqual(['plugin-name-taken'])
})

describe('options', () => {
  const userConfig = {
    token: { type: 'string', required: true },
    limit: { type: 'number', default: 3, max: 9 },
    mode: { type: 'string', default: 'safe', options: ['safe', 'fast'] },
  }
  const plugin = parts => makePlugin('p', { register, manifest: { userConfig }, ...parts })

  test('are not required of a caller who gives none', () => {
    expect(loadPlugin(plugin()).plugin).toMatchObject({ userConfig, options: { token: '', limit: 3 } })
  })

  test('come from settings, then the caller, and handlers see no defaults', () => {
    const settings = { pluginConfigs: { 'p@inline': { options: { token: 'stored', limit: 1 } } } }
    const [loaded] = loadConfiguration({
      settings,
      plugins: [{ path: plugin(), options: { limit: 2 } }],
    }).plugins
    expect(loaded.options).toEqual({ token: 'stored', limit: 2, mode: 'safe' })
    expect(loaded.storedOptions).toEqual({ token: 'stored', limit: 2 })
  })

  test('that do not fit are all listed', () => {
    const { message } = failureOf(() => loadPlugin({ path: plugin(), options: { limit: 10 } }))
    expect(message).toContain('"limit" must be a number, at most 9')
    expect(message).toContain('"token" is required')
  })

  test('outside their choices give way to the default, with a warning', () => {
    const loaded = loadPlugin({ path: plugin(), options: { token: 't', mode: 'reckless' } })
    expect(loaded.plugin.options.mode).toBe('safe')
    expect(codesOf(loaded)).toEqual(['option-ignored'])
  })

  test('that are missing do not cost a plugin without a mod its handlers', () => {
    const configuration = loadConfiguration({ plugins: [plugin({ register: undefined, ...guard('x') })] })
    expect(commandsOf(configuration)).toEqual(['x'])
    expect(codesOf(configuration)).toEqual(['invalid-option'])
  })
})

test('MCP servers get their placeholders filled once, so a value stays text', () => {
  const local = {
    command: '${CLAUDE_PLUGIN_ROOT}/serve',
    args: ['${user_config.key}', '${PORT:-80}', '${UNSET}'],
  }
  const root = makePlugin('p', {
    manifest: { mcpServers: { remote: { type: 'http', url: 'http://${HOST}/mcp' }, broken: {} } },
    files: { '.mcp.json': { local } },
  })
  const configuration = loadConfiguration({
    plugins: [{ path: root, options: { key: '${HOST}$&' } }],
    env: { HOST: 'localhost' },
  })
  expect(configuration.mcpServers).toEqual({
    'plugin:p:local': {
      command: `${root}/serve`,
      args: ['${HOST}$&', '80', '${UNSET}'],
      env: { CLAUDE_PLUGIN_ROOT: root },
    },
    'plugin:p:remote': { type: 'http', url: 'http://localhost/mcp' },
  })
  expect(codesOf(configuration)).toEqual(['invalid-mcp-server', 'mcp-variable-unset'])
})

test('what a plugin provides is listed without secrets, and what cannot be read is named', () => {
  const http = { type: 'http', url: 'https://me:pw@example.test/a?key=1', headers: { Key: '1' } }
  const root = makePlugin('p', {
    register,
    hooks: { Stop: commands('x', 'x', http) },
    files: {
      '.mcp.json': { mcpServers: { db: { command: 'db', env: { KEY: '1' } } } },
      '.lsp.json': '{',
      'monitors/monitors.json': [{ name: 'log', command: 'tail' }],
      'skills/tidy/SKILL.md': '',
      'commands/git/sync.md': '',
      'bin/tool': '',
    },
  })
  const { plugin, handlers } = loadPlugin(root)
  expect(providesOf(plugin, handlers)).toEqual({
    provides: {
      modules: [{ path: 'hooks/register.js' }],
      hooks: [
        { event: 'Stop', type: 'command', command: 'x' },
        { event: 'Stop', type: 'http', url: 'https://example.test/a' },
      ],
      mcpServers: [{ name: 'db', type: 'stdio', target: 'db' }],
      lspServers: [],
      monitors: [{ name: 'log', command: 'tail' }],
      skills: ['p:tidy'],
      commands: ['p:git:sync'],
      agents: [],
      outputStyles: [],
      themes: [],
      workflows: [],
      bin: ['tool'],
    },
    unread: ['lspServers'],
  })
})
