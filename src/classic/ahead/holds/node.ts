// Preloaded into a hook's `node`. It waits for the event, and leaves nothing of itself behind.
import { closeSync, readSync, writeSync } from 'node:fs'
import Module from 'node:module'
import { performance } from 'node:perf_hooks'
import { isMainThread } from 'node:worker_threads'
import { GATE } from '../gate.ts'

/** Loading these has no effect but that the next `require` is quick. */
const COMMON_MODULES = ['child_process', 'crypto', 'fs/promises', 'net', 'os', 'readline', 'stream', 'tty']

// Workers inherit the preload.
if (isMainThread) {
  restoreOptions()
  for (const name of COMMON_MODULES) require(`node:${name}`)
  const arrivedAt = performance.now()
  waitAtGate()
  discount(performance.now() - arrivedAt)
}
forgetThisFile()

function restoreOptions(): void {
  const options = process.env.NODE_OPTIONS ?? ''
  const ours = options.indexOf('--require')
  if (ours > 0) process.env.NODE_OPTIONS = options.slice(0, ours - 1)
  else delete process.env.NODE_OPTIONS
}

function waitAtGate(): void {
  writeSync(GATE, '.')
  if (readSync(GATE, Buffer.alloc(1)) === 0) process.exit()
  writeSync(GATE, '.')
  closeSync(GATE)
}

/** A hook that gives itself a deadline from its start must not find it spent. */
function discount(waitedMs: number): void {
  const { uptime } = process
  const clock = Object.getPrototypeOf(performance)
  const now = performance.now.bind(performance)
  const origin = performance.timeOrigin + waitedMs
  process.uptime = () => uptime() - waitedMs / 1000
  Object.defineProperties(clock, {
    now: { value: () => now() - waitedMs },
    timeOrigin: { get: () => origin },
  })
}

function forgetThisFile(): void {
  const paths: Record<string, string> = Reflect.get(Module, '_pathCache')
  for (const key in paths) if (paths[key] === __filename) delete paths[key]
  delete require.cache[__filename]
}
