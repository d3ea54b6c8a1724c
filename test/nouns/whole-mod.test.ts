import { execFile } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { startSession } from '../support/engine.ts'
import { makeFolder, makePlugin } from '../support/project.ts'
import { serve } from '../support/server.ts'
import { startMod } from './mod.ts'

const register = on => {
  let ticks = 0
  on('session.start', async ($, e, next) => {
    await $.command.register({ name: 'publish', description: 'Sorts the notes and posts them.' })
    $.clock.every(5, () => ticks++)
    return next(e)
  })
  on('command.run', { command: 'publish' }, async ($, e) => {
    const { stdout } = await $.process.run(['sort'], { stdin: await $.fs.read('notes.txt') })
    const { text } = await $.http.fetch(e.args, { method: 'POST', body: stdout })
    await new Promise(resolve => $.clock.after(5, resolve))
    while (ticks < 3) await $.clock.sleep(5)
    await $.fs.write('out/receipt.txt', text)
    const runs = ((await $.store.get('runs')) ?? 0) + 1
    await $.store.set('runs', runs)
    return { text: `Published ${runs}` }
  })
}

test('a mod uses files, a process, a server, timers, the store and a command, with nothing mocked', async () => {
  const url = await serve(async (request, response) => response.end(`got ${await text(request)}`))
  const options = { plugins: [makePlugin('publisher', { register })], dataDir: makeFolder() }
  for (const runs of [1, 2]) {
    const cwd = makeFolder({ 'notes.txt': 'b\na\n' })
    const { engine, session, problems } = await startSession(options, { cwd })
    expect(await session.listCommands()).toMatchObject([{ name: 'publish', plugin: 'publisher' }])
    expect(await session.runCommand('publish', url)).toMatchObject({ text: `Published ${runs}` })
    expect(readFileSync(join(cwd, 'out/receipt.txt'), 'utf8')).toBe('got a\nb\n')
    await engine.close()
    expect(problems).toEqual([])
  }
})

test('a wait longer than a timer can hold does not fire early', async () => {
  const script = async $ => {
    let hasFired = false
    $.clock.after(2 ** 32, () => {
      hasFired = true
    })
    await $.clock.sleep(50)
    return hasFired
  }
  expect(await (await startMod({ script })).run()).toBe(false)
})

test('waits and programs that are left do not keep the host alive', async () => {
  const script = async $ => {
    $.clock.every(1e6, () => {})
    $.clock.sleep(1e6).catch(() => {})
    await $.process.open({ argv: ['/bin/cat'] })
    return 'left'
  }
  const { root, dataDir } = await startMod({ script })
  const host = fileURLToPath(new URL('fixtures/host.js', import.meta.url))
  const { stdout } = await promisify(execFile)(process.execPath, [host, root, dataDir, 'a', '1'], { env: {} })
  expect(JSON.parse(stdout)).toEqual({ value: 'left' })
})
