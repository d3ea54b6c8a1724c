import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, existsSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import fc from 'fast-check'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { wordsOf } from '../../../src/classic/ahead/words.ts'
import { commands, makeFolder, writeFiles } from '../../support/project.ts'
import { bash, command, expectGone, startWith } from '../support.ts'
import {
  IS_LINUX,
  isWaiting,
  makeEnvironment,
  PYTHON,
  startTwins,
  treeOf,
  untilWaiting,
  waitingIn,
  watchProcesses,
} from './support.ts'

const FILES = {
  'hook.js': `require('fs').appendFileSync('ran', 'x'); console.log(require('./lib.js'), process.env.A, process.cwd())`,
  'lib.js': 'module.exports = "old"',
  'hook.py': `import os, lib; open('ran', 'a').write('x'); print(lib.TEXT, os.environ.get('A'), os.getcwd())`,
  'lib.py': 'TEXT = "old"',
}
const BOTH = ['node hook.js', 'python3 hook.py']

describe.runIf(IS_LINUX).each(BOTH)('while `%s` waits', handler => {
  const twins = options => startTwins(handler, { files: FILES, ...options })
  const program = handler.split(' ')[0]

  test('an edit to the script or its import takes effect', async () => {
    const { cwd, compare } = await twins()
    const edit = files => compare({ meanwhile: () => writeFiles(cwd, files) })
    expect(await edit({ 'lib.js': 'module.exports = "new"', 'lib.py': 'TEXT = "new"' })).toMatchObject({
      wasAhead: true,
      stdout: expect.stringMatching(/^new/),
    })
    expect(await edit({ 'hook.js': 'console.log(1)', 'hook.py': 'print(1)' })).toMatchObject({
      wasAhead: true,
      stdout: '1\n',
    })
  })

  test('a change of variable or folder takes effect, and the next call is ahead again', async () => {
    const { cwd, compare } = await twins()
    const other = makeFolder(FILES)
    for (const input of [
      { ...bash(), cwd: other },
      { ...bash(), cwd, effort: { level: 'low' } },
    ]) {
      const meanwhile = pid => (stale = pid)
      let stale = 0
      expect((await compare({ input, meanwhile })).wasAhead).toBe(false)
      await expectGone(stale)
      expect(await compare({ input })).toMatchObject({
        wasAhead: true,
        stdout: expect.stringContaining(input.cwd),
      })
    }
  })

  test('a folder that was replaced is not used', async () => {
    const { cwd, compare } = await twins()
    function meanwhile() {
      renameSync(cwd, join(makeFolder(), 'moved'))
      writeFiles(cwd, { 'hook.js': 'console.log(1)', 'hook.py': 'print(1)' })
    }
    expect(await compare({ meanwhile })).toMatchObject({ wasAhead: false, stdout: '1\n' })
  })

  test('another interpreter earlier on PATH takes over', async () => {
    const first = makeFolder()
    const { compare } = await twins({ env: { PATH: `${first}:${makeEnvironment().PATH}` } })
    function meanwhile() {
      writeFiles(first, { [program]: '#!/bin/sh\necho other' })
      chmodSync(join(first, program), 0o755)
    }
    expect(await compare({ meanwhile })).toMatchObject({ wasAhead: false, stdout: 'other\n' })
  })

  test('the hook still runs, once, if the interpreter was killed a moment ago', async () => {
    const { cwd, ahead, processes } = await twins()
    const [{ child }] = await untilWaiting(processes)
    process.kill(treeOf(child.pid).at(-1), 'SIGKILL')
    const { step } = await ahead.fire('PreToolUse')
    expect(step).toMatchObject({ outcome: 'passed', why: expect.stringContaining('old') })
    expect(readFileSync(join(cwd, 'ran'), 'utf8')).toBe('xx')
  })

  test('the end of the session ends it, and the hook never runs', async () => {
    const { cwd, ahead, processes } = await twins()
    const [{ child }] = await untilWaiting(processes)
    const tree = treeOf(child.pid)
    await ahead.session.end()
    for (const pid of tree) await expectGone(pid)
    expect(readFileSync(join(cwd, 'ran'), 'utf8')).toBe('x')
  })

  test.each(['is killed', 'has nothing left to do'])('it goes when the host %s', async fate => {
    const cwd = makeFolder(FILES)
    const options = { settings: { hooks: { Stop: commands(handler) } }, dataDir: makeFolder() }
    const source = `import { createEngine } from 'hookchain'
      const engine = await createEngine(${JSON.stringify(options)})
      const session = await engine.startSession({ cwd: ${JSON.stringify(cwd)} })
      await session.dispatch('Stop', {})
      console.log('fired')
      process.stdin.resume()`
    const host = spawn(process.execPath, ['--input-type=module', '-e', source], {
      env: { ...makeEnvironment(), TMPDIR: cwd },
    })
    onTestFinished(() => host.kill())
    await once(host.stdout, 'data')
    await expect.poll(() => treeOf(host.pid).slice(1, 2).some(isWaiting)).toBe(true)
    const tree = treeOf(host.pid)
    if (fate === 'is killed') host.kill('SIGKILL')
    else host.stdin.end()
    for (const pid of tree) await expectGone(pid)
    expect(readFileSync(join(cwd, 'ran'), 'utf8')).toBe('x')
  })
})

describe.runIf(IS_LINUX)('interpreters started ahead', () => {
  const start = (handlers, { env, files = FILES, ...options } = {}) =>
    startWith('PreToolUse', handlers, {
      ...options,
      session: { cwd: makeFolder(files), env: { ...makeEnvironment(), ...env } },
    })

  test("Node's clocks leave out the wait", async () => {
    const hook = `console.error(Math.min(Date.now() - process.uptime() * 1000, performance.timeOrigin)); process.exit(2)`
    const { fire } = await start(['node hook.js'], { files: { 'hook.js': hook } })
    const processes = watchProcesses()
    await fire('PreToolUse')
    const before = Date.now()
    await untilWaiting(processes)
    await sleep(2000)
    const { outcome } = await fire('PreToolUse')
    expect(Number(outcome.reason.split(' ').at(-1))).toBeGreaterThan(before + 1900)
  })

  test('a new package.json takes effect', async () => {
    const { cwd, compare } = await startTwins('node hook.js', {
      files: { 'hook.js': 'console.log(typeof require)' },
    })
    const meanwhile = () => writeFiles(cwd, { 'package.json': { type: 'module' } })
    expect((await compare({ meanwhile })).stdout).toBe('undefined\n')
  })

  test("a virtual environment's .pth files and sitecustomize run at the event, and not before", async () => {
    const venv = makeFolder()
    execFileSync(PYTHON, ['-m', 'venv', '--without-pip', venv])
    const site = execFileSync(`${venv}/bin/python3`, ['-c', 'import site; print(site.getsitepackages()[0])'])
    const log = join(venv, 'log')
    writeFiles(String(site).trim(), {
      'a.pth': `import os; open(${JSON.stringify(log)}, 'a').write('x'); print('pth', os.environ.get('PYTHONPATH'))`,
      'sitecustomize.py': 'print("customized")',
    })
    const { compare } = await startTwins(`${venv}/bin/python3 -c 'import sys; print(sys.prefix, sys.path)'`)
    const afterOneRun = readFileSync(log, 'utf8')
    const { wasAhead, stdout } = await compare({
      meanwhile: () => expect(readFileSync(log, 'utf8')).toBe(afterOneRun),
    })
    expect(wasAhead).toBe(true)
    expect(stdout).toContain('pth None')
  })

  test('common Python modules are imported before the event', async () => {
    const source = `import sys
ran = []
sys.addaudithook(lambda event, args: event == 'exec' and ran.append(args))
import json, pathlib, subprocess, dataclasses, argparse
print(len(ran) > 0)`
    const { ahead, processes } = await startTwins('python3 hook.py', { files: { 'hook.py': source } })
    const [waiting] = await untilWaiting(processes)
    await ahead.fire('PreToolUse')
    const isShelved = /3\.(9|1[0-3])\./.test(execFileSync(PYTHON, ['-V']))
    expect(waiting.stdout).toBe(isShelved ? 'False\n' : 'True\n')
  })

  test.each([
    ['two commands', 'true; node hook.js'],
    ['a pipe', 'node hook.js | cat'],
    ['a redirection', 'node hook.js 2>log'],
    ['an assignment', 'A=1 node hook.js'],
    ['a substitution', 'node hook.js "$(date)"'],
    ['a pattern', 'node hook.*s'],
    ['a variable that splits', 'node hook.js $A', { A: 'a b' }],
    ['a wrapper', 'env node hook.js'],
    ['a preload', 'node -r ./lib.js hook.js'],
    ['a preload after the code', 'node -e 0 -r ./lib.js'],
    ['a preload in the environment', 'node hook.js', { NODE_OPTIONS: '-r ./lib.js' }],
    ['a script on stdin', 'node -'],
    ['debugging output', 'node hook.js', { NODE_DEBUG: 'module' }],
    ['an isolated Python', 'python3 -I hook.py'],
    ['a Python that ignores the environment', 'python3 -uE hook.py'],
    ['a Python without site', 'python3 -S hook.py'],
    ["the user's PYTHONPATH", 'python3 hook.py', { PYTHONPATH: 'lib' }],
    ['a shim', './shims/node hook.js'],
    ['the option', 'node hook.js', {}, { startAhead: false }],
  ])('%s takes the ordinary path', async (_, handler, env, options) => {
    const files = { ...FILES, 'shims/node': '#!/bin/sh\nexec node "$@"' }
    const { cwd, fire } = await start([handler], { env, files, ...options })
    chmodSync(join(cwd, 'shims/node'), 0o755)
    const processes = watchProcesses()
    await fire('PreToolUse')
    await sleep(200)
    expect(processes).toHaveLength(1)
  })

  test('an interpreter that ignores its hold is never given the hook ahead', async () => {
    const cwd = makeFolder()
    // A program by the right name that knows nothing of NODE_OPTIONS.
    execFileSync('cp', ['/usr/bin/touch', join(cwd, 'node')])
    const { fire } = await startWith('PreToolUse', [command('./node ran')], { session: { cwd } })
    const processes = watchProcesses()
    await fire('PreToolUse')
    rmSync(join(cwd, 'ran'))
    await expect.poll(() => processes[1]?.child.exitCode).toBe(1)
    await sleep(200)
    expect(existsSync(join(cwd, 'ran'))).toBe(false)
  })

  test('at most 16 wait in an engine', async () => {
    const handlers = Array.from({ length: 9 }, (_, at) => `python3 hook.py ${at}`)
    const { engine, fire, cwd } = await start(handlers)
    const second = await engine.startSession({ cwd, env: makeEnvironment() })
    const processes = watchProcesses()
    await Promise.all([fire('PreToolUse'), second.dispatch('PreToolUse', bash())])
    await untilWaiting(processes, 16)
    await sleep(300)
    expect(waitingIn(processes)).toHaveLength(16)
  })

  test('one that is not needed for five minutes goes', async () => {
    const { fire } = await start(['node hook.js'])
    const processes = watchProcesses()
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true })
    onTestFinished(() => vi.useRealTimers())
    await fire('PreToolUse')
    const [{ child }] = await untilWaiting(processes)
    vi.advanceTimersByTime(5 * 60_000)
    await expectGone(child.pid)
  })

  test('none is started while another command of the session is awaited', async () => {
    const { fire } = await start(['node hook.js', 'sleep 0.6'])
    const processes = watchProcesses()
    await fire('PreToolUse')
    expect(processes).toHaveLength(2)
    await untilWaiting(processes)
  })

  test('calls at the same time each get their own input', async () => {
    const echo = `console.error(JSON.parse(require('fs').readFileSync(0)).tool_input.command); process.exit(2)`
    const { session, fire } = await start(['node hook.js'], { files: { 'hook.js': echo } })
    const processes = watchProcesses()
    await fire('PreToolUse')
    await untilWaiting(processes)
    const outcomes = await Promise.all(
      ['a', 'b', 'c'].map(text => session.dispatch('PreToolUse', bash(text))),
    )
    expect(outcomes.map(({ reason }) => reason.at(-1))).toEqual(['a', 'b', 'c'])
  })

  test('whenever the words of a command are known, the shell finds the same', () => {
    const env = { A: 'one', B: 'two words', C: '', D: '*' }
    const pieces = [
      'a',
      '-e',
      ' ',
      ' ',
      '"',
      '"',
      "'",
      '\\',
      '$A',
      '${B}',
      '$C',
      '$D',
      '$',
      '#',
      '*',
      '=',
      ';',
      '\n',
      '{',
      '}',
      '!',
    ]
    const cwd = makeFolder({ a: '' })
    const sources = fc
      .array(fc.constantFrom(...pieces), { maxLength: 8 })
      .map(each => `printf '%s\\0' x ${each.join('')}`)
    fc.assert(
      fc.property(sources, source => {
        const words = wordsOf(source, env)
        fc.pre(words !== undefined)
        const printed = execFileSync('/bin/sh', ['-c', source], { env, cwd, encoding: 'utf8' })
        expect(printed.split('\0').slice(0, -1)).toEqual(words.slice(2))
      }),
      { seed: 1, numRuns: 400 },
    )
  })
})
