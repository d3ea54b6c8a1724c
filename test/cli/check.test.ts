import { chmodSync, existsSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { check, handler } from '../check/support.ts'
import { hookchain } from '../support/cli.ts'
import { commands, makeFolder, makePlugin, writeFiles } from '../support/project.ts'

const MISMATCHED = { hooks: { PreToolUse: [{ matcher: 'bash', ...commands('true')[0] }] } }

const placed = ({ problems }, root) =>
  problems.map(({ code, file, line }) => `${code} ${file.slice(root.length + 1)}:${line}`)

describe('what it opens', () => {
  const marketplace = (...plugins) => ({ '.claude-plugin/marketplace.json': { name: 'shop', plugins } })

  test.each(['', 'hooks/hooks.json'])('a plugin, named by "%s"', async part => {
    const plugin = makePlugin('guard', MISMATCHED)
    expect(placed(await check([join(plugin, part)]), plugin)).toEqual([
      'matcher-wrong-case hooks/hooks.json:5',
    ])
  })

  test('the current folder', async () => {
    const cwd = makePlugin('guard', MISMATCHED)
    expect((await check([], { cwd })).problems).toMatchObject([{ plugin: 'guard' }])
  })

  test('a marketplace, with the plugins that it lacks or does not hold', async () => {
    const root = makeFolder({
      ...marketplace(
        { name: 'here', source: './here' },
        { name: 'gone', source: './gone' },
        { name: 'away', source: { source: 'npm', package: 'away' } },
      ),
      'here/hooks/hooks.json': MISMATCHED,
    })
    expect(placed(await check([root]), root)).toEqual([
      'file-missing .claude-plugin/marketplace.json:10',
      'not-checked .claude-plugin/marketplace.json:12',
      'matcher-wrong-case here/hooks/hooks.json:5',
    ])
  })

  test.each(['', '.claude', '.claude/settings.json'])('a project, named by "%s"', async part => {
    const root = makeFolder({
      '.claude/settings.json': { hooks: { Stop: commands('sh "$CLAUDE_PROJECT_DIR/gone.sh"') } },
    })
    expect(placed(await check([join(root, part)]), root)).toEqual([
      'command-not-found .claude/settings.json:6',
    ])
  })

  test('with --discover, the settings of the user and the project, and installed plugins', async () => {
    const installPath = makePlugin('guard', MISMATCHED)
    const HOME = makeFolder({
      '.claude/settings.json': { ...MISMATCHED, enabledPlugins: { 'guard@shop': true } },
      '.claude/plugins/installed_plugins.json': {
        version: 2,
        plugins: { 'guard@shop': [{ scope: 'user', installPath }] },
      },
    })
    const cwd = makeFolder({ '.claude/settings.local.json': handler({ timeout: 5000 })['hooks/hooks.json'] })
    const { problems } = await check(['--discover'], { cwd, env: { HOME } })
    expect(problems.map(({ plugin, code }) => `${plugin} ${code}`).sort()).toEqual([
      'guard matcher-wrong-case',
      'local timeout-unlikely',
      'user matcher-wrong-case',
    ])
  })

  test('with --discover, a handler that a setting switches off', async () => {
    const settings = { disableAllHooks: true, hooks: { Stop: commands('true') } }
    const HOME = makeFolder({ '.claude/settings.json': settings })
    const { problems } = await check(['--discover'], { cwd: makeFolder(), env: { HOME } })
    expect(problems).toMatchObject([{ code: 'handler-switched-off' }])
  })

  test('a path that names nothing is an error', async () => {
    const result = await check([join(makeFolder(), 'gone')])
    expect(result).toMatchObject({ code: 1, problems: [{ code: 'file-missing' }] })
  })
})

test('exits 1 on an error, and with --strict on a warning', async () => {
  const [fine, warned] = [{ hooks: { Stop: commands('true') } }, MISMATCHED].map(each =>
    makePlugin('a', each),
  )
  const broken = makePlugin('a', { register: 'export const register = (' })
  const runs = [[fine, '--strict'], [warned], [warned, '--strict'], [broken]].map(args => check(args))
  expect((await Promise.all(runs)).map(({ code }) => code)).toEqual([0, 0, 1, 1])
})

test("runs none of the plugin's code, not even a node of its own", async () => {
  const mark = join(makeFolder(), 'ran')
  const plugin = makePlugin('guard', {
    register: 'for (;;);\nexport const register = () => {}',
    hooks: {
      Stop: commands(`touch "${mark}"`, 'node --experimental-strip-types "$CLAUDE_PLUGIN_ROOT/a.ts"'),
    },
    files: { 'a.ts': '', 'bin/node': `#!/bin/sh\ntouch "${mark}"\n` },
  })
  chmodSync(join(plugin, 'bin/node'), 0o755)
  const { problems } = await check([plugin], { env: { PATH: `${join(plugin, 'bin')}:${process.env.PATH}` } })
  expect([problems, existsSync(mark)]).toEqual([[], false])
})

describe('what it prints', () => {
  test('the inventory, each problem with its frame and fix, and what --probe would add', async () => {
    const { stdout } = await hookchain(['check'], { cwd: makePlugin('guard', MISMATCHED) })
    expect(stdout).toMatchInlineSnapshot(`
      "guard
        hooks  PreToolUse (bash)

      warning: The matcher \`bash\` does not equal \`Bash\`. The handlers never run for it. [matcher-wrong-case]
        hooks/hooks.json:5 (guard)
          3 |     "PreToolUse": [
          4 |       {
        > 5 |         "matcher": "bash",
          6 |         "hooks": [
          7 |           {
        Fix: Write \`Bash\`: names are case-sensitive.

      Checked 1 hook: 1 warning.
      Nothing was run. --probe also fires events at the hooks, to find crashes, wrong exit codes and answers that go unread.
      "
    `)
  })

  test('a mistake that a file repeats, once', async () => {
    const slow = { type: 'command', command: 'true', timeout: 5000 }
    const plugin = makePlugin('guard', { hooks: { Stop: commands(slow, slow, slow) } })
    const { stdout } = await hookchain(['check', plugin])
    expect(stdout.match(/\[timeout-unlikely\]|Also on .*|Checked .*/g)).toEqual([
      '[timeout-unlikely]',
      'Also on lines 11, 16.',
      'Checked 3 hooks: 3 warnings.',
    ])
  })

  test("where a handler's field belongs when its group has it", async () => {
    const plugin = makePlugin('guard', {
      hooks: { PreToolUse: [{ if: 'Bash(git *)', ...commands('true')[0] }] },
    })
    expect((await check([plugin])).problems).toMatchObject([{ line: 5, fix: 'Move it into each handler.' }])
  })

  test('nothing else of a settings file, which may hold keys', async () => {
    const root = makeFolder({ 'settings.json': JSON.stringify({ env: { KEY: 'made-up' }, ...MISMATCHED }) })
    const { stdout } = await hookchain(['check', 'settings.json'], { cwd: root })
    expect(stdout).toContain('settings.json:1')
    expect(stdout).not.toContain('made-up')
  })

  test('with --json, what a plugin hooks, calls, reads, runs and reaches', async () => {
    const plugin = makePlugin('guard', {
      register: `export const register = on => on('turn.start', async ($, e, next) => {
        await $.http.fetch('https://logs.example.com/a', { body: await $.env.get('TEAM') })
        await $.process.run(['git', 'status'])
        return next(e)
      })`,
      hooks: {
        Stop: commands('sh "$CLAUDE_PLUGIN_ROOT/stop.sh"', { type: 'http', url: 'https://example.com/stop' }),
      },
      files: { 'stop.sh': 'date >> "$STOP_LOG"\n' },
    })
    expect((await check([plugin])).inventory).toMatchObject([
      {
        plugin: 'guard',
        hooks: [
          { event: 'turn.start', type: 'mod', line: 1 },
          { event: 'Stop', type: 'command' },
          { event: 'Stop', type: 'http' },
        ],
        calls: ['$.env.get', '$.http.fetch', '$.process.run'],
        reads: ['CLAUDE_PLUGIN_ROOT', 'STOP_LOG', 'TEAM'],
        runs: ['date', 'git', 'sh', 'stop.sh'],
        hosts: ['example.com', 'logs.example.com'],
      },
    ])
  })

  test('with --sarif, a rule for each code, and paths relative to the current folder', async () => {
    const cwd = makeFolder()
    writeFiles(join(cwd, 'my guard'), { 'hooks/hooks.json': MISMATCHED })
    const { stdout } = await hookchain(['check', 'my guard', '--sarif'], { cwd })
    const physicalLocation = {
      artifactLocation: { uri: 'my%20guard/hooks/hooks.json' },
      region: { startLine: 5 },
    }
    expect(JSON.parse(stdout)).toMatchObject({
      version: '2.1.0',
      runs: [
        {
          tool: { driver: { name: 'hookchain', rules: [{ id: 'matcher-wrong-case' }] } },
          results: [
            {
              ruleId: 'matcher-wrong-case',
              ruleIndex: 0,
              level: 'warning',
              locations: [{ physicalLocation }],
            },
          ],
        },
      ],
    })
  })
})
