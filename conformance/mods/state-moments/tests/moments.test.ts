import type { On } from 'claude-code'
import type { Engine } from 'claude-code/testing'
import { expect, mock, test } from 'claude-code/testing'

const run = ($: Engine, command: string, args: string) => $.command.run({ command, args } as never)

/** Starts a scene with both values `old`, and makes them `new` while it waits. */
async function interrupted($: Engine, on: On, text: string, kind: 'pr' | 'commit' = 'pr') {
  const clock = mock.clock(on)
  await run($, 'write', 'old')
  const scene = $.attribution.text({ kind, text })
  await clock.settle()
  await run($, 'write', 'new')
  await clock.advance(10)
  return (await scene).text
}

test('every read of one dispatch sees the moment of its first', async ($, on) => {
  expect(await interrupted($, on, 'reads')).toBe('old,old,old')
})

test('after a write of its own, a dispatch sees the present', async ($, on) => {
  expect(await interrupted($, on, 'writes')).toBe('old,new,own')
})

test('update builds on the write that beat it', async ($, on) => {
  expect(await interrupted($, on, 'updates')).toBe('old,new!,new')
})

test('a write by a dispatch that it raised is not seen', async ($, on) => {
  expect(await interrupted($, on, 'calls')).toBe('old,old,old')
})

test('work that outlives its hook sees the present', async ($, on) => {
  const lines: string[] = []
  on('ui.log', (_, e) => {
    lines.push(e.text)
    return { value: undefined }
  })
  await interrupted($, on, '', 'commit')
  expect(lines).toEqual(['old,new,new'])
})

test('update gives up on a write that never lands', async ($, on) => {
  const clock = mock.clock(on)
  on('state.set', () => ({ value: { isSet: false, version: 0 } }))
  on('attribution.text', () => ({ text: 'the hook failed' }))
  const scene = $.attribution.text({ kind: 'pr', text: 'updates' })
  await clock.advance(10)
  expect((await scene).text).toBe('the hook failed')
})
