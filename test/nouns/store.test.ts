import { mkdirSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { makeFolder, writeFiles } from '../support/project.ts'
import { drive, makeMod, startMod } from './mod.ts'

/** Both the place and the format of a store are promises to users. */
const FILE = 'store/default/probe-inline-fb389088a15c417ad535c48c57b85b63.json'
const FORMAT_1 = readFileSync(new URL('fixtures/store-format-1.json', import.meta.url), 'utf8')

async function startWith(text) {
  const started = await startMod({ dataDir: makeFolder({ [FILE]: text }) })
  return { ...started, file: join(started.dataDir, FILE) }
}

test('keeps JSON values in the order of their keys, for a later engine too', async () => {
  const first = await startMod()
  const keys = ['b', '2', '1', '__proto__', 'constructor', 'é/\n']
  for (const key of keys) await first.$.store.set(key, { key })
  await first.$.store.set('b', null)
  await first.$.store.delete('2')
  await first.engine.close()

  const { $ } = await startMod({ dataDir: first.dataDir })
  expect(await $.store.keys()).toEqual(keys.filter(key => key !== '2'))
  expect(await $.store.get('__proto__')).toEqual({ key: '__proto__' })
  expect(await $.store.get('b')).toBe(null)
  expect(await $.store.get('toString')).toBe(undefined)
})

test('a read sees the writes asked for before it', async () => {
  const script = $ => {
    for (const value of [1, 2, 3]) void $.store.set('n', value)
    return $.store.get('n')
  }
  expect(await (await startMod({ script })).run()).toBe(3)
})

test('ifVersion writes only over the version that was read', async () => {
  const { $ } = await startMod()
  expect(await $.store.get('a', { isVersioned: true })).toEqual({ version: 0 })
  const { version } = await $.store.set('a', 1, { ifVersion: 0 })
  expect(await $.store.set('a', 2, { ifVersion: 0 })).toEqual({ isSet: false, version })
  expect(await $.store.delete('a', { ifVersion: version + 1 })).toEqual({ isDeleted: false, version })
  expect(await $.store.get('a', { isVersioned: true })).toEqual({ value: 1, version })
  expect(await $.store.delete('a', { ifVersion: version })).toEqual({ isDeleted: true, version: 0 })
  await $.store.set('a', 3)
  expect(await $.store.set('a', 4, { ifVersion: version })).toMatchObject({ isSet: false })
})

test('plugins and scopes are kept apart, inside the data folder, for their owner alone', async () => {
  const { engine, cwd, dataDir } = await startMod({ plugins: [makeMod('other')] })
  const stores = []
  for (const storeScope of [undefined, '', 'default', 'a', 'A', '../../a', 'x'.repeat(999)]) {
    const session = await engine.startSession({ cwd, env: {}, storeScope })
    stores.push(drive(session, 'probe').$.store, drive(session, 'other').$.store)
  }
  for (const [index, store] of stores.entries()) await store.set('n', index)
  expect(await Promise.all(stores.map(store => store.get('n')))).toEqual([...stores.keys()])
  const modes = readdirSync(join(dataDir, 'store'), { recursive: true }).map(
    name => statSync(join(dataDir, 'store', name)).mode & 0o777,
  )
  expect(modes.sort()).toEqual([...Array(14).fill(0o600), ...Array(7).fill(0o700)])
})

test('refuses what it cannot keep, and keeps the rest', async () => {
  const { $, run } = await startMod({ script: ($, key) => $.store.set(key, 'x'.repeat(3e6)) })
  await run('a')
  await expect(run('b')).rejects.toThrow('4 MiB')
  await expect($.store.set('c')).rejects.toThrow('JSON')
  await expect($.store.set('k'.repeat(257), 1)).rejects.toThrow('256')
  expect(await $.store.keys()).toEqual(['a'])
})

describe('the file', () => {
  test.each([
    ['as written', FORMAT_1],
    ['as an editor saves it', `\uFEFF${FORMAT_1.replaceAll('\n', '\r\n')}`],
  ])('of format 1 opens %s', async (_how, text) => {
    const { $, problems } = await startWith(text)
    await $.store.set('new', 1)
    expect(await $.store.keys()).toEqual(['count', '2', '__proto__', 'new'])
    expect(await $.store.get('2')).toEqual({ nested: ['é', null, true] })
    expect(await $.store.get('count', { isVersioned: true })).toEqual({ value: 3, version: 1798915528401 })
    expect(problems).toEqual([])
  })

  test('of a newer format is refused and left as it is', async () => {
    const { $, file } = await startWith('{"format":2}')
    await expect($.store.get('a')).rejects.toThrow('Update hookchain')
    await expect($.store.set('a', 1)).rejects.toThrow('Update hookchain')
    expect(readdirSync(dirname(file))).toHaveLength(1)
    expect(readFileSync(file, 'utf8')).toBe('{"format":2}')
  })

  test.each([
    ['empty', ''],
    ['cut short', FORMAT_1.slice(0, 90)],
    ['of another shape', '{"count":3}'],
    ['holding a key twice', FORMAT_1.replace('"2"', '"count"')],
  ])('that is %s is reported once and set aside', async (_how, text) => {
    const { $, file, problems } = await startWith(text)
    expect(await $.store.keys()).toEqual([])
    await $.store.set('a', 1)
    expect(problems).toMatchObject([{ code: 'store-damaged', plugin: 'probe', file }])
    const [, copy] = /set aside as (\S+),/.exec(problems[0].message)
    expect(readFileSync(copy, 'utf8')).toBe(text)
  })

  test("is freed of an old lock from another machine's process", async () => {
    const { $, file } = await startWith(FORMAT_1)
    const ticket = join(writeFiles(`${file}.lock`, { '1-1-elsewhere-0': 'half' }), '1-1-elsewhere-0')
    utimesSync(ticket, 1000, 1000)
    await $.store.set('count', 4)
    expect(await $.store.get('count')).toBe(4)
    expect(readdirSync(dirname(file))).toHaveLength(1)
  })

  test('that cannot be read is not taken for empty', async () => {
    const { $, dataDir } = await startMod()
    mkdirSync(join(dataDir, FILE), { recursive: true })
    writeFileSync(join(dataDir, FILE, 'inside'), '')
    await expect($.store.get('a')).rejects.toThrow('failed: EISDIR')
    await expect($.store.set('a', 1)).rejects.toThrow('failed: EISDIR')
  })
})
