import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { commands, makeFolder, writeFiles } from '../support/project.ts'
import {
  codesOf,
  commandsOf,
  discover,
  discoverIn,
  guard,
  LOCAL,
  MANAGED,
  PROJECT,
  pluginFiles,
  USER,
} from './support.ts'

const layer = name => ({ ...guard(name), env: { LAST: name }, allowedHttpHookUrls: [name] })
const EVERY_LAYER = {
  [USER]: layer('user'),
  [PROJECT]: layer('project'),
  [LOCAL]: layer('local'),
  [MANAGED]: layer('managed'),
  'managed/managed-settings.d/20-b.json': layer('b'),
  'managed/managed-settings.d/10-a.json': layer('a'),
  'managed/managed-settings.d/.10-a.swp.json': 'junk',
}

test('hooks and lists add up, weakest first, and the strongest value wins', () => {
  const configuration = discover(EVERY_LAYER, { trustProject: true, settings: layer('flag') })
  const order = ['user', 'project', 'local', 'flag', 'managed', 'a', 'b']
  expect(commandsOf(configuration)).toEqual(order)
  expect(configuration).toMatchObject({ env: { LAST: 'b' }, allowedHttpHookUrls: order, problems: [] })
})

test('without discover, nothing on the machine is read', () => {
  const configuration = discover(EVERY_LAYER, { discover: false, trustProject: true })
  expect(configuration).toMatchObject({ handlers: [], files: [], isGuarded: false })
})

test('CLAUDE_CONFIG_DIR moves the user folder, and files that are absent are listed for watching', () => {
  const root = makeFolder({ [USER]: guard('home'), 'moved/settings.json': guard('moved') })
  const env = { HOME: join(root, 'home'), CLAUDE_CONFIG_DIR: join(root, 'moved') }
  const configuration = discoverIn(root, { env, trustProject: true })
  expect(commandsOf(configuration)).toEqual(['moved'])
  expect(configuration.files).toContainEqual({ file: join(root, LOCAL), kind: 'local' })
})

test("in the home folder, the user's settings are not read again as the project's", () => {
  const root = makeFolder({ [USER]: guard('user') })
  const configuration = discoverIn(root, { projectDir: join(root, 'home'), trustProject: true })
  expect(commandsOf(configuration)).toEqual(['user'])
})

test('a discovered file that is broken is reported, and the rest load', () => {
  const configuration = discover({ [USER]: '{', [PROJECT]: guard('project') }, { trustProject: true })
  expect(commandsOf(configuration)).toEqual(['project'])
  expect(codesOf(configuration)).toEqual(['file-syntax'])
})

describe('a cloned project', () => {
  const files = {
    [USER]: guard('user'),
    [PROJECT]: { ...guard('project'), env: { PATH: '.' } },
    [LOCAL]: { disableAllHooks: true },
    'project/.mcp.json': { mcpServers: { db: { command: 'db' } } },
    ...pluginFiles('project/.claude/skills/p', { name: 'p' }),
  }

  test('counts for nothing until it is trusted, and a note says so', () => {
    const configuration = discover(files)
    expect(commandsOf(configuration)).toEqual(['user'])
    expect([configuration.env, configuration.mcpServers, configuration.plugins]).toEqual([{}, {}, []])
    expect(configuration.problems).toMatchObject([{ code: 'project-untrusted', severity: 'note' }])
  })

  test('counts in full once it is trusted', () => {
    expect(discover(files, { trustProject: true })).toMatchObject({
      handlers: [],
      env: { PATH: '.' },
      mcpServers: { db: { command: 'db' } },
      plugins: [{ id: 'p@skills-dir' }],
    })
  })

  test("cannot supply a marketplace that the user's settings name by a relative path", () => {
    const extraKnownMarketplaces = { m: { source: { source: 'directory', path: './m' } } }
    const market = {
      'project/m/.claude-plugin/marketplace.json': { plugins: [{ name: 'p', source: './p' }] },
      ...pluginFiles('project/m/p', { name: 'p' }),
    }
    const settings = { extraKnownMarketplaces, enabledPlugins: { 'p@m': true } }
    expect(discover({ ...market, [USER]: settings }).plugins).toEqual([])
    expect(discover({ ...market, [PROJECT]: settings }, { trustProject: true }).plugins).toHaveLength(1)
  })
})

describe('installed plugins', () => {
  function machine(files) {
    const root = makeFolder({
      ...pluginFiles('cache/p', { name: 'p' }),
      ...pluginFiles('cache/q', { name: 'q' }),
      ...files,
    })
    const records = name => [{ scope: 'user', installPath: join(root, 'cache', name) }]
    return writeFiles(root, {
      'home/.claude/plugins/installed_plugins.json': {
        version: 2,
        plugins: { 'p@remote': records('p'), 'q@remote': records('q'), 'p@local': records('p') },
      },
      'home/.claude/plugins/known_marketplaces.json': {
        remote: { source: { source: 'github', repo: 'a/b' }, installLocation: join(root, 'clone') },
        local: { source: { source: 'directory', path: join(root, 'market') } },
      },
    })
  }

  test('load when the strongest setting enables them, with their stored options', () => {
    const root = machine({
      [USER]: {
        enabledPlugins: { 'p@remote': true, 'q@remote': true, 'gone@remote': true },
        pluginConfigs: { 'p@remote': { options: { level: 2 } } },
      },
      [LOCAL]: {
        enabledPlugins: { 'q@remote': false },
        pluginConfigs: { 'p@remote': { options: { level: 9 } } },
      },
    })
    const configuration = discoverIn(root, { trustProject: true })
    expect(configuration.plugins).toMatchObject([
      { id: 'p@remote', isDiscovered: true, options: { level: 2 } },
    ])
    expect(codesOf(configuration)).toEqual(['setting-ignored', 'plugin-not-installed'])
  })

  test("of a local marketplace run where they lie, and the entry's hooks replace theirs by event", () => {
    const entry = { name: 'p', source: './p', ...guard('entry') }
    const root = machine({
      [USER]: { enabledPlugins: { 'p@local': true } },
      'market/.claude-plugin/marketplace.json': { plugins: [entry] },
      ...pluginFiles('market/p', { name: 'p', hooks: { Stop: commands('own') } }),
    })
    const configuration = discoverIn(root)
    expect(configuration.plugins).toMatchObject([{ root: join(root, 'market/p') }])
    expect(commandsOf(configuration)).toEqual(['own', 'entry'])
    expect(codesOf(configuration)).toEqual(['handler-replaced'])
  })

  test('that are broken are reported, and the rest load', () => {
    const root = machine({
      [USER]: { enabledPlugins: { 'p@remote': true, 'q@remote': true } },
      'cache/p/.claude-plugin/plugin.json': '{',
    })
    const configuration = discoverIn(root)
    expect(commandsOf(configuration)).toEqual(['cache/q'])
    expect(codesOf(configuration)).toEqual(['file-syntax'])
  })

  test('give way to a named folder of the same name', () => {
    const root = machine({
      [USER]: { enabledPlugins: { 'p@remote': true } },
      ...pluginFiles('mine', { name: 'p' }),
    })
    const configuration = discoverIn(root, { plugins: [join(root, 'mine')] })
    expect(commandsOf(configuration)).toEqual(['mine'])
    expect(codesOf(configuration)).toEqual(['plugin-name-taken'])
  })

  test('can be moved to another tier by their user, where nothing is managed', () => {
    const enabledPlugins = { 'p@remote': true, 'q@remote': true }
    const { plugins } = discoverIn(machine({ [USER]: { enabledPlugins, prependPlugins: ['q@remote'] } }))
    expect(plugins).toMatchObject([
      { name: 'q', tier: 'prepend', isProtected: false },
      { name: 'p', tier: 'user' },
    ])
  })

  test('are not passed over in silence when discover is off', () => {
    const settings = { enabledPlugins: { 'p@remote': true } }
    expect(codesOf(discover({}, { discover: false, settings }))).toEqual(['plugin-not-installed'])
  })
})

test('a plugin in a skills folder is on until a setting turns it off', () => {
  const files = pluginFiles('home/.claude/skills/folder', { name: 'p' })
  expect(discover(files).plugins).toMatchObject([{ id: 'p@skills-dir' }])
  expect(discover({ ...files, [USER]: { enabledPlugins: { 'p@skills-dir': false } } }).plugins).toEqual([])
})

test("the user's MCP servers are found, and the file that holds them is not kept", () => {
  const configuration = discover({
    'home/.claude.json': { key: 'hunter2', mcpServers: { db: { command: 'db' } } },
  })
  expect(configuration.mcpServers).toEqual({ db: { command: 'db' } })
  expect(JSON.stringify(configuration)).not.toContain('hunter2')
})
