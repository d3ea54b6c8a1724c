import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { hookchain } from '../support/cli.ts'
import { commands, makeFolder, makePlugin } from '../support/project.ts'
import { DEV } from '../support/terminal.js'
import { KEYS, openTerminal, playWith } from './support.ts'

/** Leaves the process's id in a file, and makes SIGUSR2 a crash. */
const PRELOAD = `require('node:fs').writeFileSync('pid', String(process.pid))
process.on('SIGUSR2', () => { throw new Error('A crash.') })`
const SHELL = 'seq 100; stty -g; "$@"; echo "exit $?"; stty -g; read _'

const kill = signal => (_terminal, pid) => process.kill(pid, signal)

test.each([
  ['Ctrl-C', terminal => terminal.type(KEYS.ctrl('c')), 0],
  [':quit', terminal => terminal.enter(':quit'), 0],
  ['SIGINT', kill('SIGINT'), 130],
  ['SIGTERM', kill('SIGTERM'), 143],
  ['SIGHUP', kill('SIGHUP'), 129],
  ['a crash', kill('SIGUSR2'), 1],
])('after %s the terminal is as it was found', async (_, end, code) => {
  const cwd = makePlugin('subject', {
    register: on => on('tool.call', (_$, e, next) => next(e)),
    hooks: { SessionEnd: commands({ type: 'command', command: 'touch ended', timeout: 30 }) },
    files: { 'preload.cjs': PRELOAD },
  })
  const [node, ...rest] = DEV
  const terminal = openTerminal(['/bin/sh', '-c', SHELL, 'sh', node, '-r', './preload.cjs', ...rest], {
    cwd,
    columns: 160,
  })
  const modes = { ...terminal.emulator.modes }
  await terminal.sees('watching for saves')
  end(terminal, Number(readFileSync(join(cwd, 'pid'), 'utf8')))
  await terminal.sees(/^exit \d+\n\w+:.*\n/m)

  const { normal, active } = terminal.emulator.buffer
  const all = Array.from({ length: normal.length }, (_, y) =>
    normal.getLine(y).translateToString(true),
  ).filter(Boolean)
  expect(active.type).toBe('normal')
  expect(terminal.emulator.modes).toEqual(modes)
  expect(terminal.output.lastIndexOf('\x1b[?25h')).toBeGreaterThan(terminal.output.lastIndexOf('\x1b[?25l'))
  expect(all[0]).toBe('1')
  expect(all.slice(-2)).toEqual([`exit ${code}`, all[100]])
  if (code === 1) expect(all).toContain('Error: A crash.')
  else expect([all.length, existsSync(join(cwd, 'ended'))]).toEqual([103, true])
})

test('it paints where CI is set, and without color where NO_COLOR is', async () => {
  const terminal = await playWith({ hooks: {} }, { env: { CI: 'true', NO_COLOR: '1' } })
  terminal.enter('!ls')
  await terminal.sees('✓ tool.call')
  terminal.type(KEYS.ctrl('o'))
  await terminal.sees('Went ahead')
  expect(terminal.output).not.toMatch(/\[(?:\d+;)*[349]\d[;m]/)
})

test('it says why it cannot start', async () => {
  const plugin = makePlugin('subject')
  for (const [args, why] of [
    [[plugin], 'needs a terminal'],
    [[makeFolder()], "is not a plugin's folder"],
    [[plugin, '--real-model'], 'needs ANTHROPIC_API_KEY'],
    [[plugin, '--settings', 'missing.json'], 'missing.json does not exist'],
  ]) {
    expect(await hookchain(['dev', ...args])).toMatchObject({ code: 1, stderr: expect.stringContaining(why) })
  }
})

test('Ink and React are in the build of dev alone, which only that command imports', () => {
  const dist = new URL('../../dist/', import.meta.url)
  const scripts = readdirSync(dist, { recursive: true }).filter(file => /\.c?js$/.test(file))
  const holding = pattern => scripts.filter(file => pattern.test(readFileSync(new URL(file, dist), 'utf8')))
  const others = files => files.filter(file => !/^dev\b.*\.js$/.test(file))
  const INK_OR_REACT = /ink-root|react\.transitional\.element|(?:from|import|require)\W+(?:ink|react)["'`/]/
  expect(holding(INK_OR_REACT)).not.toEqual([])
  expect(others(holding(INK_OR_REACT))).toEqual([])
  expect(others(holding(/\.\/dev\b[\w-]*\.js/))).toEqual(['cli.cjs'])
  expect(readFileSync(new URL('cli.cjs', dist), 'utf8').match(/.{13}\W\.\/dev\.js/g)).toEqual([
    expect.stringContaining('=>import('),
  ])
})
