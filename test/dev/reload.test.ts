import { renameSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'vitest'
import { commands, makeFolder, makePlugin, writeFiles } from '../support/project.ts'
import { DEV } from '../support/terminal.js'
import { openTerminal, playWith } from './support.ts'

const refusing = reason =>
  `export function register(on) {\n  on('tool.call', () => ({ deny: '${reason}' }))\n}\n`
const refusingHooks = reason => ({ hooks: { PreToolUse: commands(`echo ${reason} >&2; exit 2`) } })

test.each([
  ['a syntax error', 'export function register(on) {\n  const = 1\n}\n', /> 2 \| {3}const = 1/],
  ['an error on a long line', `const = 1 // ${'long '.repeat(40)}`, /> 1 \| const = 1 .*… │\n(?!.*long)/],
  [
    'a register that throws',
    'export function register() {\n  throw new Error("Oops")\n}\n',
    /> 2 \| {3}throw/,
  ],
])('%s shows with its code, and the last good version runs until it is fixed', async (_, broken, frame) => {
  const terminal = await playWith({ register: refusing('First.') })
  writeFiles(terminal.root, { 'hooks/register.js': broken })
  await terminal.sees('The last good version still runs')
  await terminal.sees(frame)
  terminal.enter('!ls')
  await terminal.sees('└ First.')

  // As an editor saves: to another file, which then takes the name.
  writeFiles(terminal.root, { 'hooks/next.tmp': refusing('Second.') })
  renameSync(join(terminal.root, 'hooks/next.tmp'), join(terminal.root, 'hooks/register.js'))
  await terminal.sees('reloaded')
  await terminal.loses('still runs')
  terminal.enter('!ls')
  await terminal.sees('└ Second.')
})

test('a plugin that is broken from the start runs once it is fixed', async () => {
  const cwd = makePlugin('subject', { register: 'export const register = (' })
  const terminal = openTerminal(DEV, { cwd })
  await terminal.sees('Not loaded. Fix it and save')
  writeFiles(cwd, { 'hooks/register.js': refusing('Fixed.') })
  await terminal.sees('watching for saves')
  terminal.enter('!ls')
  await terminal.sees('└ Fixed.')
})

test("a plugin's classic hooks reload, and it can gain a mod and lose it", async () => {
  const terminal = await playWith(refusingHooks('one'))
  writeFiles(terminal.root, { 'hooks/hooks.json': refusingHooks('two') })
  await terminal.sees('reloaded')
  terminal.enter('!ls')
  await terminal.sees(/└ .*: two/)

  writeFiles(terminal.root, {
    'hooks/register.js': refusing('By the mod.'),
    'hooks/hooks.json': { ...refusingHooks('two'), modules: ['./register.js'] },
  })
  await terminal.sees('2 hooks')
  terminal.enter('!ls')
  await terminal.sees('└ By the mod.')

  writeFiles(terminal.root, { 'hooks/hooks.json': refusingHooks('three') })
  await terminal.sees('1 hook ')
  terminal.enter('!ls')
  await terminal.sees(/└ .*: three/)
})

test.each([
  ['named', 'my settings.json', ['--settings', 'my settings.json']],
  ['discovered', '.claude/settings.json', ['--discover', '--trust-project']],
])('a %s settings file reloads', async (_, file, args) => {
  const cwd = makeFolder({ [file]: refusingHooks('one') })
  const terminal = openTerminal([...DEV, ...args], { cwd })
  await terminal.sees('watching for saves')
  writeFiles(cwd, { [file]: refusingHooks('two') })
  await terminal.sees('reloaded')
  terminal.enter('!ls')
  await terminal.sees(/└ .*: two/)
})
