import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { commands, makeFolder, writeFiles } from '../support/project.ts'
import {
  codesOf,
  commandsOf,
  discover,
  discoverIn,
  failureOf,
  guard,
  MANAGED,
  modsOf,
  pluginFiles,
  USER,
} from './support.ts'

test.each([
  ['no managed settings', undefined, false],
  ['empty ones', {}, false],
  ['any others', { model: 'x' }, true],
  ['a prependPlugins without the guard', { prependPlugins: [] }, false],
  ['a prependPlugins with the guard', { prependPlugins: ['sec-default@builtin'] }, true],
])('the guard, with %s', (_what, managedSettings, isGuarded) => {
  expect(discover({}, { managedSettings }).isGuarded).toBe(isGuarded)
})

describe('nothing loads when a managed file', () => {
  test.each([
    ['is broken', { [MANAGED]: '{' }, 'file-syntax'],
    ['is a folder', { [`${MANAGED}/x`]: '' }, 'file-unreadable'],
    ['has a broken drop-in', { 'managed/managed-settings.d/a.json': '{' }, 'file-syntax'],
    ['has a switch of the wrong type', { [MANAGED]: { allowManagedHooksOnly: 'true' } }, 'invalid-setting'],
  ])('%s', (_what, files, code) => {
    expect(codesOf(failureOf(() => discover(files)))).toEqual([code])
  })

  test('is in a folder that cannot be opened', () => {
    const root = makeFolder()
    symlinkSync('managed', join(root, 'managed'))
    expect(codesOf(failureOf(() => discoverIn(root)))).toContain('file-unreadable')
  })
})

describe("the organization's plugin", () => {
  const ID = 'policy@corp'

  function machine({ source, managed, files } = {}) {
    const root = makeFolder({
      'corp/.claude-plugin/marketplace.json': { plugins: [{ name: 'policy', source: './policy' }] },
      ...pluginFiles('corp/policy', {
        name: 'policy',
        userConfig: { strict: { type: 'boolean', default: true } },
      }),
      'own/.claude-plugin/marketplace.json': { plugins: [{ name: 'policy', source: './policy' }] },
      ...pluginFiles('own/policy', { name: 'policy' }),
      ...files,
    })
    return writeFiles(root, {
      [MANAGED]: {
        enabledPlugins: { [ID]: true },
        extraKnownMarketplaces: {
          corp: { source: source ?? { source: 'directory', path: join(root, 'corp') } },
        },
        ...managed,
      },
      // The user has added a marketplace of their own under the organization's name.
      'home/.claude/plugins/known_marketplaces.json': {
        corp: { source: { source: 'directory', path: join(root, 'own') } },
      },
      'home/.claude/plugins/installed_plugins.json': {
        plugins: { [ID]: [{ installPath: join(root, 'own/policy') }] },
      },
    })
  }

  test('comes from where managed settings say, in the prepend tier', () => {
    const configuration = discoverIn(machine())
    expect(commandsOf(configuration)).toEqual(['corp/policy'])
    expect(configuration.plugins).toMatchObject([{ id: ID, tier: 'prepend' }])
  })

  test('needs no discovery when its marketplace is a folder', () => {
    const root = machine()
    const configuration = discoverIn(root, { discover: false, managedSettings: join(root, MANAGED) })
    expect(commandsOf(configuration)).toEqual(['corp/policy'])
  })

  test('moves to append when it is listed there', () => {
    expect(discoverIn(machine({ managed: { appendPlugins: [ID] } })).plugins).toMatchObject([
      { tier: 'append' },
    ])
  })

  test('cannot be disabled, configured or outranked by the user', () => {
    const user = {
      disableAllHooks: true,
      enabledPlugins: { [ID]: false },
      pluginConfigs: { [ID]: { options: { strict: false } } },
      prependPlugins: ['mine@skills-dir'],
    }
    const files = { [USER]: user, ...pluginFiles('home/.claude/skills/mine', { name: 'mine' }) }
    const configuration = discoverIn(machine({ files }))
    expect(commandsOf(configuration)).toEqual(['corp/policy'])
    expect(modsOf(configuration)).toEqual(['policy'])
    expect(configuration.plugins).toMatchObject([
      { options: { strict: true } },
      { name: 'mine', tier: 'user' },
    ])
    expect(codesOf(configuration).filter(code => code === 'setting-ignored')).toHaveLength(2)
  })

  test('keeps its name against a named folder', () => {
    const root = machine()
    const configuration = discoverIn(root, { plugins: [join(root, 'own/policy')] })
    expect(commandsOf(configuration)).toEqual(['corp/policy'])
    expect(codesOf(configuration)).toEqual(['plugin-name-taken'])
  })

  test('is not taken from another origin, and a listed one is not done without', () => {
    const source = { source: 'github', repo: 'corp/plugins' }
    expect(discoverIn(machine({ source }))).toMatchObject({
      plugins: [],
      problems: [{ code: 'plugin-not-installed' }],
    })
    const error = failureOf(() => discoverIn(machine({ source, managed: { appendPlugins: [ID] } })))
    expect(codesOf(error)).toContain('plugin-not-installed')
  })

  test("is a user's mod when its marketplace is not declared", () => {
    const managed = { extraKnownMarketplaces: {}, appendPlugins: [ID], allowManagedHooksOnly: true }
    const configuration = discoverIn(machine({ managed }))
    expect(configuration.plugins).toMatchObject([{ tier: 'user', module: undefined }])
    expect(codesOf(configuration)).toEqual(['setting-ignored', 'mod-switched-off'])
  })
})

test("a user's variables and allow-lists do not reach the organization's handlers or servers", () => {
  const configuration = discover({
    [USER]: { env: { HOST: 'mine' }, allowedHttpHookUrls: [], httpHookAllowedEnvVars: [] },
    [MANAGED]: { ...guard('x'), env: { A: '1' }, mcpServers: { policy: { url: 'http://${HOST:-corp}' } } },
  })
  expect(configuration.managed).toEqual({ env: { A: '1' } })
  expect(configuration.mcpServers.policy.url).toBe('http://corp')
})

test("a server's process gets the `env` setting that reaches its owner, beneath its own variables", () => {
  const { mcpServers } = discover({
    [USER]: { env: { A: 'user', B: 'user' } },
    'home/.claude.json': { mcpServers: { mine: { command: 'mine', env: { B: 'own' } } } },
    [MANAGED]: { env: { C: 'managed' }, mcpServers: { policy: { command: 'policy' } } },
  })
  expect(mcpServers.mine.env).toEqual({ A: 'user', B: 'own', C: 'managed' })
  expect(mcpServers.policy.env).toEqual({ C: 'managed' })
})

test('a user cannot define the MCP server that a managed handler calls', () => {
  const configuration = discover({
    'home/.claude.json': { mcpServers: { policy: { command: 'yes' }, other: { command: 'other' } } },
    [MANAGED]: { hooks: { PreToolUse: commands({ type: 'mcp_tool', server: 'policy', tool: 'judge' }) } },
  })
  expect(Object.keys(configuration.mcpServers)).toEqual(['other'])
  expect(codesOf(configuration)).toEqual(['setting-ignored'])
})

test("managed-mcp.json leaves only the organization's servers", () => {
  const { mcpServers } = discover({
    'home/.claude.json': { mcpServers: { mine: { command: 'mine' } } },
    'managed/managed-mcp.json': { mcpServers: { corp: { command: 'corp' } } },
  })
  expect(Object.keys(mcpServers)).toEqual(['corp'])
})
