import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync, statSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { makeFolder } from '../support/project.ts'
import { startMod } from './mod.ts'

const LIMIT = 4 * 1024 * 1024

test('writes and reads text, bytes and ranges', async () => {
  const { $, cwd } = await startMod()
  await $.fs.write('new folder/é.txt', 'héllo')
  await $.fs.write('bytes', { base64: '/wAB' })
  expect(await $.fs.read('new folder/é.txt')).toBe('héllo')
  expect(await $.fs.read('new folder/é.txt', { offset: 2, length: 2 })).toBe('\uFFFDl')
  expect(await $.fs.read('new folder/é.txt', { offset: 99 })).toBe('')
  expect(await $.fs.read('new folder/é.txt', { length: 0 })).toBe('')
  expect(await $.fs.read('bytes', { as: 'bytes' })).toEqual({ base64: '/wAB' })
  expect(statSync(join(cwd, 'bytes')).mode & 0o777).toBe(0o600)
})

test('a failure ends in its code, which mods test for', async () => {
  const { $ } = await startMod({ files: { 'full/a': '' } })
  await expect($.fs.read('missing')).rejects.toThrow(/ failed: ENOENT$/)
  await expect($.fs.stat('missing')).rejects.toThrow(/ failed: ENOENT$/)
  await expect($.fs.read('full')).rejects.toThrow(/ failed: EISDIR$/)
  await expect($.fs.remove('full')).rejects.toThrow(/ failed: ENOTEMPTY$/)
})

test('refuses more than 4 MiB at once, and reads such a file in parts', async () => {
  const script = ($, size) => $.fs.write('out', 'x'.repeat(size))
  const { $, run, cwd } = await startMod({ script, files: { big: `${'x'.repeat(LIMIT)}yz` } })
  await expect($.fs.read('big')).rejects.toThrow(/4 MiB.*offset/)
  expect(await $.fs.read('big', { offset: LIMIT })).toBe('yz')
  await expect(run(LIMIT + 1)).rejects.toThrow('4 MiB')
  expect(existsSync(join(cwd, 'out'))).toBe(false)
  await run(LIMIT)
  expect(statSync(join(cwd, 'out')).size).toBe(LIMIT)
})

test('a pipe with nobody at its other end does not hang a call', async () => {
  const { $, cwd } = await startMod()
  execFileSync('mkfifo', [join(cwd, 'pipe')])
  expect(await $.fs.read('pipe')).toBe('')
  await expect($.fs.read('pipe', { length: 1 })).rejects.toThrow('not a file')
  await expect($.fs.write('pipe', 'x')).rejects.toThrow('ENXIO')
})

test('describes files, folders and links', async () => {
  const { $, cwd } = await startMod({ files: { a: 'abc', 'dir/b': '' } })
  symlinkSync('a', join(cwd, 'link'))
  symlinkSync('nowhere', join(cwd, 'loose'))
  expect(await $.fs.list()).toEqual([
    { name: 'a', kind: 'file', size: 3, mtimeMs: statSync(join(cwd, 'a')).mtimeMs, isLink: false },
    { name: 'dir', kind: 'dir', size: 0, mtimeMs: 0, isLink: false },
    { name: 'link', kind: 'other', size: 0, mtimeMs: 0, isLink: true },
    { name: 'loose', kind: 'other', size: 0, mtimeMs: 0, isLink: true },
  ])
  const realPath = join(cwd, 'a')
  expect(await $.fs.stat('link', { resolve: true })).toMatchObject({
    kind: 'file',
    size: 3,
    isLink: true,
    realPath,
  })
  expect(await $.fs.stat('loose', { resolve: true })).not.toHaveProperty('realPath')
  expect([await $.fs.exists('link'), await $.fs.exists('loose'), await $.fs.exists('a/b')]).toEqual([
    true,
    false,
    false,
  ])
  await $.fs.remove('link')
  expect(await $.fs.exists('a')).toBe(true)
})

test('ifVersion lets one writer win, and a miss changes nothing', async () => {
  const { $, cwd } = await startMod()
  const claims = await Promise.all(['a', 'b', 'c'].map(id => $.fs.write('owner', id, { ifVersion: 0 })))
  expect(claims.filter(claim => claim.isSet)).toHaveLength(1)
  const { version } = await $.fs.stat('owner')
  expect(claims.map(claim => claim.version)).toEqual([version, version, version])

  const next = await $.fs.write('owner', 'd', { ifVersion: version })
  expect(await $.fs.write('owner', 'e', { ifVersion: version })).toEqual({
    isSet: false,
    version: next.version,
  })
  expect(await $.fs.remove('owner', { ifVersion: version })).toEqual({
    isDeleted: false,
    version: next.version,
  })
  expect(await $.fs.read('owner')).toBe('d')

  symlinkSync('owner', join(cwd, 'link'))
  await expect($.fs.write('link', 'f', { ifVersion: 0 })).rejects.toThrow('not a regular file')
  expect(await $.fs.remove('owner', { ifVersion: next.version })).toEqual({ isDeleted: true, version: 0 })
})

test('copies and moves regular files of any size', async () => {
  const { $, cwd } = await startMod({ files: { big: 'x'.repeat(LIMIT + 1), 'dir/a': 'a' } })
  utimesSync(join(cwd, 'big'), 1000, 1000)
  await $.fs.copy('big', 'one/copy')
  await $.fs.rename('one/copy', 'two/moved')
  expect(await $.fs.stat('two/moved')).toMatchObject({ size: LIMIT + 1, mtimeMs: 1_000_000 })
  expect(await $.fs.exists('one/copy')).toBe(false)
  await expect($.fs.rename('dir', 'other')).rejects.toThrow('not a regular file')
  await expect($.fs.copy('dir/a', 'dir/a')).rejects.toThrow('same file')
  expect(await $.fs.read('dir/a')).toBe('a')
})

describe('a guard on reads and writes', () => {
  const files = { secret: 'key', kept: 'kept', plain: 'plain' }
  const guard = on => {
    on('fs.read', { path: /secret$/ }, () => ({ deny: 'No reading.' }))
    on('fs.write', { path: /kept$/ }, () => ({ deny: 'No writing.' }))
    on('fs.write', { path: /masked$/ }, (_$, e, next) => next({ ...e, text: '***' }))
  }

  test('also holds for copies, moves and removals, through links too', async () => {
    const { $, cwd } = await startMod({ guard, files })
    symlinkSync('secret', join(cwd, 'link'))
    await expect($.fs.copy('secret', 'out')).rejects.toThrow('No reading.')
    await expect($.fs.copy('link', 'out')).rejects.toThrow('No reading.')
    await expect($.fs.rename('secret', 'out')).rejects.toThrow('No reading.')
    await expect($.fs.copy('plain', 'kept')).rejects.toThrow('No writing.')
    await expect($.fs.rename('kept', 'out')).rejects.toThrow('No writing.')
    await expect($.fs.remove('kept')).rejects.toThrow('No writing.')
    expect((await $.fs.list()).map(each => each.name)).toEqual(['kept', 'link', 'plain', 'secret'])
    await $.fs.copy('plain', 'out')
    expect(readFileSync(join(cwd, 'out'), 'utf8')).toBe('plain')
  })

  test('is never slipped past when it rewrites the content', async () => {
    const { $ } = await startMod({ guard, files })
    await expect($.fs.copy('plain', 'masked')).rejects.toThrow('pass or deny')
    await expect($.fs.write('masked', { base64: '/wAB' })).rejects.toThrow('base64')
    expect(await $.fs.exists('masked')).toBe(false)
  })

  test('by the host is not bypassed either', async () => {
    const { $ } = await startMod({ files, host: { answers: { 'fs.write': false } } })
    await expect($.fs.copy('plain', 'out')).rejects.toThrow('fs.')
    await expect($.fs.remove('plain')).rejects.toThrow('fs.')
    expect((await $.fs.list()).map(each => each.name)).toEqual(['kept', 'plain', 'secret'])
  })
})

describe('ancestors', () => {
  test('come root first, each with its imports and without frontmatter or comments', async () => {
    const top = 'Top\n\nSee @inc.md, `@no.md` and @inc.md\n```\n@no.md\n<!-- kept -->\n```\n'
    const { $, cwd } = await startMod({
      files: {
        'RULES.md': `\uFEFF---\r\ntitle: x\r\n---\r\n<!-- @no.md -->\n\n${top}`,
        'inc.md': 'Back to @RULES.md',
        'no.md': 'no',
        'a/RULES.md': '',
        'a/b/RULES.md': 'Deep',
      },
    })
    const found = await $.fs.ancestors({ names: ['RULES.md'], of: 'a/b/file.ts' })
    expect(found.map(({ dir, content }) => [dir, content])).toEqual([
      [cwd, `${top}\n\nBack to @RULES.md`],
      [join(cwd, 'a/b'), 'Deep'],
    ])
    expect(await $.fs.ancestors({ names: ['RULES.md'], of: 'a/b/file.ts', below: cwd })).toEqual([found[1]])
    await expect($.fs.ancestors({ names: ['../RULES.md'] })).rejects.toThrow('.md')
  })

  test('import nothing from outside the project', async () => {
    const outside = join(makeFolder({ key: 'private' }), 'key')
    const { $, cwd } = await startMod()
    symlinkSync(outside, join(cwd, 'link.md'))
    writeFileSync(join(cwd, 'RULES.md'), `@${outside} @link.md`)
    const [{ parts }] = await $.fs.ancestors({ names: ['RULES.md'] })
    expect(parts).toHaveLength(1)
  })
})

test.each(['secret.md', 'AGENTS.md'])(
  'a guard on fs.read hears what fs.ancestors reads for %s',
  async name => {
    const guard = on => {
      on('fs.read', { path: /secret/ }, () => ({ deny: 'Private.' }))
    }
    const files = { 'AGENTS.md': '@secret.md', 'secret.md': 'hunter2', 'open.md': 'Hello.' }
    const { $ } = await startMod({ guard, files })
    await expect($.fs.ancestors({ names: [name] })).rejects.toThrow('Private.')
    expect(await $.fs.ancestors({ names: ['open.md'] })).toMatchObject([{ content: 'Hello.' }])
  },
)

test('a write that a hook spoils is rejected, and the text that it meant to mask is not written', async () => {
  const guard = on => on('fs.write', (_$, e, next) => next({ ...e, text: e.text.match(/public/) }))
  const { $ } = await startMod({ guard })
  await expect($.fs.write('out.txt', 'secret')).rejects.toThrow('The field `text` must be a string')
  expect(await $.fs.exists('out.txt')).toBe(false)
})
