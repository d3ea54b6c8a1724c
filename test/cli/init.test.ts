import { spawnSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { describe, expect, test } from 'vitest'
import { hookchain } from '../support/cli.ts'
import { makeFolder, writeFiles } from '../support/project.ts'

async function start(flags, name = 'My Guard') {
  const dir = join(makeFolder(), name)
  expect(await hookchain(['init', dir, ...flags])).toMatchObject({ code: 0, stderr: '' })
  return dir
}

describe.each([[[]], [['--classic']]])('the starter of init %j', flags => {
  test('passes its tests', async () => {
    const { code, stdout } = await hookchain(['test', await start(flags)])
    expect({ code, stdout }).toEqual({ code: 0, stdout: expect.stringContaining(' 2 pass') })
  })

  test('passes a strict check', async () => {
    const { code } = await hookchain(['check', await start(flags), '--probe', '--strict'])
    expect(code).toBe(0)
  })

  test('has sound types', async () => {
    const paths = {
      'hookchain/mod': [resolve('src/events/types/index.ts')],
      'hookchain/testing': [resolve('src/testing/types.ts')],
    }
    // The sources stand in for an installed package, and need settings that its declarations do not.
    const ofSources = {
      allowImportingTsExtensions: true,
      typeRoots: [resolve('node_modules/@types')],
      types: ['node'],
    }
    const config = { extends: './tsconfig.json', compilerOptions: { paths, ...ofSources } }
    const dir = writeFiles(await start(flags), { 'sources.json': config })
    const { status, stdout } = spawnSync('npx', ['tsc', '-p', join(dir, 'sources.json')], {
      encoding: 'utf8',
    })
    expect({ status, stdout }).toEqual({ status: 0, stdout: '' })
  })
})

test.each([
  ['Über Guard_2', 'uber-guard-2'],
  ['engine', 'my-hooks'],
  ['守', 'my-hooks'],
])('the folder %s gives the name %s', async (folder, name) => {
  const manifest = readFileSync(join(await start([], folder), '.claude-plugin/plugin.json'), 'utf8')
  expect(JSON.parse(manifest).name).toBe(name)
})

test('writes nothing where one of its files exists', async () => {
  const cwd = makeFolder({ 'tsconfig.json': 'mine' })
  const { code, stderr } = await hookchain(['init'], { cwd })
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining('already has tsconfig.json') })
  expect(readdirSync(cwd)).toEqual(['tsconfig.json'])
  expect(readFileSync(join(cwd, 'tsconfig.json'), 'utf8')).toBe('mine')
})
