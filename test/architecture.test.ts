import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join, relative, sep } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, test } from 'vitest'

const SOURCE = fileURLToPath(new URL('../src', import.meta.url))
const page = readFileSync(new URL('../docs/architecture.md', import.meta.url), 'utf8')

/** The folders of each row of the page's table, top row first. */
const layers = Array.from(page.matchAll(/^\| (`\w+`(?:, `\w+`)*) \|/gm), ([, row]) => row.match(/\w+/g))
const layerOf = path => layers.findIndex(folders => folders.includes(path.split(sep)[0]))
const files = readdirSync(SOURCE, { recursive: true }).filter(
  path => path.endsWith('.ts') && path.includes(sep),
)

test('every folder has a layer', () => {
  expect(files.filter(path => layerOf(path) < 0)).toEqual([])
})

test('imports never point up', () => {
  const upward = files.flatMap(path =>
    Array.from(readFileSync(join(SOURCE, path), 'utf8').matchAll(/(?:from |import\()'(\.[^']*\.ts)'/g))
      .map(([, specifier]) => relative(SOURCE, join(SOURCE, dirname(path), specifier)))
      .filter(target => layerOf(target) < layerOf(path))
      .map(target => `${path} imports ${target}`),
  )
  expect(upward).toEqual([])
})

test('the files that the page names exist', () => {
  const named = Array.from(page.matchAll(/`(\w+\/[\w/-]+\.ts)`/g), ([, path]) => path)
  expect(named.length).toBeGreaterThan(10)
  expect(named.filter(path => !existsSync(join(SOURCE, path)))).toEqual([])
})
