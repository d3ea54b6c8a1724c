import type { Engine } from 'claude-code/testing'
import { expect, test } from 'claude-code/testing'

async function ask($: Engine, text: string) {
  return JSON.parse((await $.attribution.text({ kind: 'commit', text })).text)
}

test('an atom is frozen data', async $ => {
  expect(await ask($, 'atom')).toEqual([{ ref: { plugin: 'subject', key: 'count' }, initial: 10 }, true, 'v2'])
})

test('unwritten, an atom reads as its initial and a plain reference as undefined', async $ => {
  expect(await ask($, 'unwritten')).toEqual([10, true])
})

test('update resolves to what it wrote', async $ => {
  expect(await ask($, 'update')).toEqual([11, 'was undefined', 11])
})

test('overlapping updates all land', async $ => {
  expect(await ask($, 'race')).toEqual([13])
})

test('a derived value is computed again only when a source moved', async $ => {
  expect(await ask($, 'derive')).toEqual(['undefined:10:1', 'undefined:10:1', 'set:10:2'])
})

test('each member of a family has its own value', async $ => {
  expect(await ask($, 'family')).toEqual([true, false])
})

test('a value written under another shape reads as absent', async $ => {
  expect(await ask($, 'shape')).toEqual(['written', 'new initial', 'new initial!'])
})
