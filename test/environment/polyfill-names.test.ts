import { readdirSync } from 'node:fs'
import { expect, test } from 'vitest'
import { neededPolyfills, POLYFILLS } from '../../src/mods/realm/environment/polyfill-names.ts'

test('every polyfill has a script, and every script a sign', () => {
  const scripts = readdirSync(new URL('../../src/mods/realm/environment/polyfills', import.meta.url))
  expect(scripts.sort()).toEqual(
    Object.keys(POLYFILLS)
      .map(name => `${name}.realm.ts`)
      .sort(),
  )
})

test.each([
  'map.values().map(double)',
  '[...map.keys().filter(isLong)]',
  'for (const key of map.keys()\n  .filter(isLong)) {}',
  'const entries = map.entries()',
  'total(map.values())',
  'text.matchAll(/(a)/g).map(first)',
  '[...text.matchAll(/(a)/g).map(first)]',
  'function* lines() {}',
  'class Tree {\n  *walk() {}\n}',
  'Iterator.from(source)',
])('%j may use iterator helpers', source => {
  expect(neededPolyfills(source)).toEqual(['iterator-helpers'])
})

test.each([
  '[...this.#map.values()].map(double)',
  'for (const [key, value] of map.entries()) {}',
  'Array.from(map.keys()).filter(isLong)',
  'Object.keys(table).map(String)',
  'map.keys().next().value',
  'for (const match of text.matchAll(/a/g)) {}',
  'async function* chunks() {}',
  'if (result.isError) return',
])('%j needs nothing', source => {
  expect(neededPolyfills(source)).toEqual([])
})
