import { execFileSync } from 'node:child_process'
import { subscribe, unsubscribe } from 'node:diagnostics_channel'
import { readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { expect, onTestFinished } from 'vitest'
import { commands, makeFolder } from '../../support/project.ts'
import { bash, isRunning, start } from '../support.ts'

export const IS_LINUX = process.platform === 'linux'

/** The real file behind the `python3` on PATH, which may be a version manager's shim. */
export const PYTHON = execFileSync('python3', ['-c', 'import sys; print(sys.executable)'], {
  encoding: 'utf8',
}).trim()

/** An environment whose PATH starts with a folder of its own, which holds `node` and `python3`. */
export function makeEnvironment() {
  const bin = makeFolder()
  symlinkSync(process.execPath, join(bin, 'node'))
  symlinkSync(PYTHON, join(bin, 'python3'))
  return { PATH: `${bin}:/usr/bin:/bin`, HOME: makeFolder(), PYTHONDONTWRITEBYTECODE: '1' }
}

/** Collects each process that is started from now on in this one, with all that it prints. */
export function watchProcesses() {
  const started = []
  function watch({ process: child }) {
    const seen = { child, stdout: '', stderr: '' }
    started.push(seen)
    child.once('spawn', () => {
      for (const stream of ['stdout', 'stderr']) child[stream]?.on('data', chunk => (seen[stream] += chunk))
    })
  }
  subscribe('child_process', watch)
  onTestFinished(() => unsubscribe('child_process', watch))
  return started
}

/** `pid` and all that it started. */
export function treeOf(pid) {
  const children = readProc(pid, `task/${pid}/children`).match(/\d+/g) ?? []
  return [pid, ...children.flatMap(child => treeOf(Number(child)))]
}

/** Whether an interpreter at or beneath `pid` is blocked on descriptor 40, and is no mere trial. */
export function isWaiting(pid) {
  const isTrial = / (?:-e 0|-c pass) $/.test(readProc(pid, 'cmdline').replaceAll('\0', ' '))
  return !isTrial && treeOf(pid).some(each => readProc(each, 'syscall').split(' ')[1] === '0x28')
}

function readProc(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8')
  } catch {
    return ''
  }
}

export const waitingIn = processes =>
  processes.filter(({ child }) => isRunning(child.pid) && isWaiting(child.pid))

export async function untilWaiting(processes, count = 1) {
  await expect.poll(() => waitingIn(processes).length).toBe(count)
  // The engine has yet to read that they are ready, which takes one whole turn of the event loop.
  await setImmediate()
  await setImmediate()
  return waitingIn(processes)
}

/**
 * Two sessions that differ only in that one starts interpreters ahead. Each `fire` resolves to all that can be seen
 * of the run, and `compare` checks that the two agree.
 */
export async function startTwins(handler, { files, env, settings, plugins } = {}) {
  const cwd = makeFolder(files)
  const sessionOptions = {
    cwd,
    id: 'twin',
    transcriptPath: join(cwd, 'transcript'),
    env: { ...makeEnvironment(), ...env },
  }
  const options = {
    settings: { hooks: { PreToolUse: commands(handler) }, ...settings },
    plugins,
    dataDir: makeFolder(),
  }
  const ordinary = await start({ ...options, startAhead: false }, sessionOptions)
  const ahead = await start(options, sessionOptions)
  const processes = watchProcesses()

  async function observe({ fire }, input, waiting) {
    const before = processes.length
    const { outcome, step, codes } = await fire('PreToolUse', { tool_use_id: 'call', ...input })
    const fresh = processes[before]
    const { child, stdout, stderr } = fresh ?? waiting
    await expect.poll(() => child.pid && isRunning(child.pid)).toBeFalsy()
    const seen = { outcome, why: step.why, codes, stdout, stderr }
    return { wasAhead: !fresh, seen }
  }

  /** Waits for an interpreter, calls `meanwhile` with its id, and fires at both. */
  async function compare({ meanwhile, input = bash() } = {}) {
    const [waiting] = await untilWaiting(processes)
    await meanwhile?.(waiting.child.pid)
    const { seen } = await observe(ordinary, input)
    const actual = await observe(ahead, input, waiting)
    expect(actual.seen).toEqual(seen)
    return { wasAhead: actual.wasAhead, ...seen }
  }

  await ahead.fire('PreToolUse')
  return { cwd, env: sessionOptions.env, ahead, ordinary, processes, compare }
}
