import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import fc from 'fast-check'
import { parse } from 'jsonc-parser'
import { describe, expect, test } from 'vitest'
import { append, remove } from '../../../src/hosts/bridge/setup/json-edits.ts'
import { commands, makeFolder, makePlugin, writeFiles } from '../../support/project.ts'
import { HOOKS_FILES, makeHome } from './support.ts'

const guard = (name = 'guard') => makePlugin(name, { hooks: { PreToolUse: commands('true') } })
const read = file => readFileSync(file, 'utf8')

const SETTINGS = `// Mine.
{
\t"theme":   "dark", // Easy on the eyes.
\t"hooks": {
\t\t/* Keep this one. */
\t\t"BeforeTool": [
\t\t\t{ "hooks": [{ "type": "command", "command": "echo é" }] } // Last.
\t\t]
\t},
\t"ratio": 1.50
}
`

describe("the agent's file", () => {
  test.each([
    ['comments and tabs', SETTINGS],
    ['CRLF', SETTINGS.replaceAll('\n', '\r\n')],
    ['a byte-order mark', `\uFEFF${SETTINGS}`],
    ['trailing commas', SETTINGS.replace('1.50', '1.50,').replace('} // Last', '}, // Last')],
    ['one line', '{"hooks":{"AfterModel":[]}}'],
    ['a list on one line', '{\n  "hooks": {\n    "BeforeTool": [ { "hooks": [] } ]\n  }\n}\n'],
    ['no hooks', '{\n    "theme": "dark"\n}'],
    ['a key written twice', '{\n  "hooks": {},\n  "hooks": {\n    "AfterModel": []\n  }\n}\n'],
  ])('with %s is kept to the byte through install, install and uninstall', async (_, original) => {
    const { cli, file } = makeHome('gemini', { [HOOKS_FILES.gemini]: original })
    await cli('install', '--plugin', guard())
    const installed = read(file)
    expect(parse(installed.replace('\uFEFF', '')).hooks.BeforeTool.at(-1).hooks[0].name).toBe('hookchain')
    expect(/(?<!\r)\n/.test(installed)).toBe(/(?<!\r)\n/.test(original))
    expect((await cli('install')).stdout).toContain('already in')
    expect(read(file)).toBe(installed)
    await cli('uninstall')
    expect(read(file)).toBe(original)
  })

  test.each(['', '\uFEFF', '// Nothing yet.'])(
    'with no value in it, such as %j, gets one',
    async original => {
      const { cli, file } = makeHome('gemini', { [HOOKS_FILES.gemini]: original })
      await cli('install', '--plugin', guard())
      expect(read(file).startsWith(original)).toBe(true)
      expect(parse(read(file)).hooks).toHaveProperty('BeforeTool')
    },
  )

  test('keeps its mode, and the link to it', async () => {
    const { cli, file } = makeHome('codex')
    const target = join(makeFolder({ 'hooks.json': '{}' }), 'hooks.json')
    chmodSync(target, 0o640)
    mkdirSync(dirname(file))
    symlinkSync(target, file)
    await cli('install', '--plugin', guard())
    expect([lstatSync(file).isSymbolicLink(), statSync(target).mode & 0o777]).toEqual([true, 0o640])
    expect(JSON.parse(read(target)).hooks.PreToolUse[0].hooks[0].onFailure).toBe('block')
  })

  test.each([
    ['{\n"a": }', /settings\.json:2/],
    ['[]', /top level is not an object/],
    ['{\n"hooks": { "BeforeTool": {} } }', /"BeforeTool" is not a list/],
    [Buffer.from('{ "a": "é" }', 'latin1'), /not UTF-8/],
    [Buffer.from('\uFEFF{}', 'utf16le'), /not UTF-8/],
  ])('that cannot be edited safely is left alone (%#)', async (content, message) => {
    const { cli, file, config } = makeHome('gemini', { [HOOKS_FILES.gemini]: '' })
    writeFileSync(file, content)
    expect(await cli('install', '--plugin', guard())).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(message),
    })
    expect([readFileSync(file), existsSync(config)]).toEqual([Buffer.from(content), false])
  })

  test('that the agent cannot read fails the install', async () => {
    const { cli } = makeHome('codex', { [HOOKS_FILES.codex]: '{\n// Mine.\n}' })
    const stdout = expect.stringMatching(/Codex cannot read a file with a comment.*hooks\.json:2/s)
    expect(await cli('install', '--plugin', guard())).toMatchObject({ code: 1, stdout })
  })

  test("is mended in place, and a person's handler in the bridge's group stays", async () => {
    const { cli, file } = makeHome('gemini')
    await cli('install', '--plugin', guard())
    const { hooks } = JSON.parse(read(file))
    const mine = { type: 'command', command: 'true' }
    hooks.BeforeTool[0].matcher = 'glob'
    hooks.BeforeTool.push({ hooks: [mine] })
    hooks.AfterTool[0].hooks.push(mine)
    writeFileSync(file, JSON.stringify({ hooks }))
    expect(await cli('status')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('at BeforeTool, AfterTool.'),
    })
    await cli('install')
    expect((await cli('status')).code).toBe(0)
    expect(JSON.parse(read(file)).hooks.BeforeTool[1]).toEqual({ hooks: [mine] })
    await cli('uninstall')
    expect(JSON.parse(read(file))).toEqual({
      hooks: { BeforeTool: [{ hooks: [mine] }], AfterTool: [{ hooks: [mine] }] },
    })
  })

  test('loses no member and no comment to an edit, however it is laid out', () => {
    const gap = fc.constantFrom('', ' ', '\n', '\r\n  ', ' // note\n', '/* note, */')
    const member = fc.tuple(
      gap,
      fc.jsonValue({ maxDepth: 1 }).map(value => JSON.stringify(value)),
      gap,
    )
    const notes = text => text.split('note').length
    const values = text => {
      const errors = []
      return { list: parse(text, errors, { allowTrailingComma: true }).list, errors }
    }
    const property = fc.property(
      fc.array(member, { maxLength: 3 }),
      fc.boolean(),
      gap,
      fc.nat(),
      (members, trails, last, pick) => {
        const body =
          members.map(parts => parts.join('')).join(',') + (trails && members.length > 0 ? ',' : '')
        const text = `{"list":[${body}${last}]}`
        const added = append(text, ['list'], { a: 1 })
        const list = [...values(text).list, { a: 1 }]
        const removed = remove(added, ['list', pick % list.length])
        expect(values(added)).toEqual({ list, errors: [] })
        expect(values(removed)).toEqual({ list: list.toSpliced(pick % list.length, 1), errors: [] })
        expect(notes(removed)).toBe(notes(text))
      },
    )
    fc.assert(property, { seed: 1, numRuns: 500 })
  })
})

describe('what is installed', () => {
  test('grows with each install, and shrinks by what uninstall names', async () => {
    const { cli, config, file } = makeHome('gemini')
    const [first, second] = [guard('first'), guard('second')]
    await cli('install', '--plugin', first, '--fail-closed')
    await cli('install', '--plugin', second, '--plugin', first)
    expect(JSON.parse(read(config))).toMatchObject({ version: 1, plugins: [first, second], failClosed: true })
    await cli('uninstall', '--plugin', first)
    expect((await cli('status', '--plugin', second)).code).toBe(0)
    expect(await cli('status', '--plugin', first)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('Not installed'),
    })
    expect((await cli('uninstall', '--plugin', first)).code).toBe(1)
    await cli('uninstall', '--plugin', second)
    expect([existsSync(config), JSON.parse(read(file))]).toEqual([false, {}])
  })

  test('loses nothing to installs that run at once', async () => {
    const { cli, config } = makeHome('gemini')
    const plugins = ['a', 'b', 'c', 'd'].map(guard)
    await Promise.all(plugins.map(plugin => cli('install', '--plugin', plugin)))
    expect(JSON.parse(read(config)).plugins.sort()).toEqual(plugins.sort())
    expect((await cli('status')).code).toBe(0)
  })

  test('must load, or nothing is written', async () => {
    const { cli, file, config } = makeHome('codex')
    const broken = makePlugin('broken', { register: 'export const register = (' })
    expect(await cli('install', '--plugin', broken)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('register.js:1'),
    })
    expect(await cli('install')).toMatchObject({ code: 1, stderr: expect.stringContaining('--plugin') })
    expect([file, config].filter(existsSync)).toEqual([])
  })

  test.each([
    [{ version: 2, plugins: [] }, 'the only format that this version of hookchain reads'],
    [{ version: 1, plugin: ['x'] }, 'Write "plugins"'],
    [{ version: 1, plugins: 'x' }, 'must be a list of texts'],
  ])('is never guessed from a faulty configuration (%#)', async (content, message) => {
    const { cli, config } = makeHome('codex')
    writeFiles('/', { [config]: content })
    expect(await cli('install', '--plugin', guard())).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(message),
    })
    expect(JSON.parse(read(config))).toEqual(content)
  })
})

describe('status', () => {
  test('names the hooks that can never fire in the agent', async () => {
    const register = on => {
      on('tool.*', (_$, e, next) => next(e))
      on('fs.read', (_$, e, next) => next(e))
      on('prompt.section', (_$, e, next) => next(e))
    }
    const matching = matcher => ({ matcher, ...commands('true')[0] })
    const hooks = {
      PreToolUse: ['Edit|MultiEdit', 'WebFetch', 'mcp__db__.*'].map(matching),
      Notification: commands('true'),
    }
    const plugin = makePlugin('guard', { register, hooks })
    const never = async agent => {
      const { cli } = makeHome(agent)
      await cli('install', '--plugin', plugin)
      return [...(await cli('status')).stdout.matchAll(/never fires in .* (\S+)\. \[/g)].map(
        ([, name]) => name,
      )
    }
    expect(await never('codex')).toEqual(['prompt.section', 'WebFetch', 'Notification'])
    expect(await never('gemini')).toEqual(['prompt.section'])
  })

  test.each([{ enabled: false }, { disabled: ['hookchain'] }])(
    'sees that %j switches the bridge off',
    async hooksConfig => {
      const { cli } = makeHome('gemini', { [HOOKS_FILES.gemini]: { hooksConfig } })
      await cli('install', '--plugin', guard())
      expect(await cli('status')).toMatchObject({
        code: 1,
        stdout: expect.stringContaining('[bridge-switched-off]'),
      })
    },
  )

  test('does not claim that Codex trusts hooks when it cannot be asked', async () => {
    const { cli } = makeHome('codex')
    expect(await cli('status')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('There is no bridge'),
    })
    await cli('install', '--plugin', guard())
    expect(await cli('status')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('[bridge-trust-unknown]'),
    })
  })
})
