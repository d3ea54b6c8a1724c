import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { setTimeout as delay } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { expect, onTestFinished, test } from 'vitest'
import { startMod } from './mod.ts'

const WRITER = fileURLToPath(new URL('fixtures/host.js', import.meta.url))

/** Another host process on the same store. `answers` grows with each call that it has finished. */
function startWriter({ root, dataDir }, name, count, prelude = ':') {
  const args = ['-c', `${prelude}; exec "$@"`, 'sh', process.execPath, WRITER, root, dataDir, name, count]
  const child = spawn('/bin/sh', args, { env: {}, stdio: ['ignore', 'pipe', 'inherit'] })
  onTestFinished(() => child.kill('SIGKILL'))
  const answers = []
  const lines = createInterface(child.stdout).on('line', line => answers.push(JSON.parse(line)))
  const closed = once(child, 'close')
  return { child, answers, closed, writing: Promise.race([once(lines, 'line'), closed]) }
}

const setKey = async ($, key) => {
  await $.store.set(key, key.repeat(8))
  return key
}

async function expectKept({ $, problems }, writers) {
  const answers = writers.flatMap(writer => writer.answers)
  const kept = new Set(await $.store.keys())
  expect(answers.filter(({ value }) => !kept.has(value))).toEqual([])
  expect(problems).toEqual([])
}

test('200 kills during writes lose no acknowledged write', { timeout: 300_000 }, async () => {
  const started = await startMod({ script: setKey })
  const writers = []
  const lane = async () => {
    while (writers.length < 200) {
      const writer = startWriter(started, `w${writers.length}`, Infinity)
      const pause = writers.push(writer) % 10
      await writer.writing
      await delay(pause)
      writer.child.kill('SIGKILL')
      await writer.closed
    }
  }
  await Promise.all([lane(), lane(), lane()])

  expect(
    writers.filter(({ child, answers }) => child.signalCode === 'SIGKILL' && answers.length > 0),
  ).toHaveLength(200)
  await expectKept(started, writers)
  await started.$.store.set('after', 1)
  expect(readdirSync(join(started.dataDir, 'store/default'))).toHaveLength(1)
})

test.each([
  [
    'a key of the store',
    async $ => {
      for (;;) {
        const { value = 0, version } = await $.store.get('n', { isVersioned: true })
        if ((await $.store.set('n', value + 1, { ifVersion: version })).isSet) return value + 1
      }
    },
  ],
  [
    'a file',
    async $ => {
      for (;;) {
        const { version } = await $.fs.stat('n').catch(() => ({ version: 0 }))
        const value = version && Number(await $.fs.read('n'))
        if ((await $.fs.write('n', String(value + 1), { ifVersion: version })).isSet) return value + 1
      }
    },
  ],
])('four processes that count in %s with ifVersion miss no number', async (_where, script) => {
  const started = await startMod({ script })
  const writers = ['a', 'b', 'c', 'd'].map(name => startWriter(started, name, 50))
  await Promise.all(writers.map(writer => writer.closed))
  const counts = writers.flatMap(writer => writer.answers.map(({ value }) => value))
  expect(counts.sort((a, b) => a - b)).toEqual(Array.from({ length: 200 }, (_, index) => index + 1))
})

test('a writer that stalls with the lock, and wakes later, undoes no write', async () => {
  const started = await startMod({ script: setKey })
  const writer = startWriter(started, 'stalled', Infinity)
  const isLocked = () => readdirSync(join(started.dataDir, 'store/default'), { recursive: true }).length > 2
  await writer.writing
  do {
    writer.child.kill('SIGCONT')
    await delay(3)
    writer.child.kill('SIGSTOP')
    await delay(20)
  } while (!isLocked())

  await started.run('meanwhile')
  writer.child.kill('SIGCONT')
  const before = writer.answers.length
  await expect.poll(() => writer.answers.length, { timeout: 20_000 }).toBeGreaterThan(before + 2)
  writer.child.kill('SIGKILL')
  await writer.closed
  await expectKept(started, [writer, { answers: [{ value: 'meanwhile' }] }])
})

test('a write that finds no room rejects and loses nothing', async () => {
  const started = await startMod({ script: ($, key) => $.store.set(key, 'x'.repeat(2e6)) })
  await started.$.store.set('old', 1)
  const writer = startWriter(started, 'big', 1, 'ulimit -f 1000')
  await writer.closed
  expect(writer.answers).toEqual([{ error: expect.stringContaining('failed: EFBIG') }])
  expect(await started.$.store.keys()).toEqual(['old'])
  expect(readdirSync(join(started.dataDir, 'store/default'))).toHaveLength(1)
})
